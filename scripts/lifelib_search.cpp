// Times lifelib's own way of searching soups of Life in C1, which apgsearch is built on, for
// bench_peers.py. The arguments are the root and the number of soups. It prints the seconds taken and
// the number of blocks found.
//
// This takes a soup for settled once its population has been steady for a while, so its counts can be
// slightly wrong. Soupglass does not take that shortcut.

#include "upattern.h"

#include "classifier.h"
#include "soup/hashsoup.h"

#include <chrono>
#include <iostream>
#include <map>
#include <string>

const int MEMORY_MIB = 2000;
// A soup has settled once this many populations in a row, each STRIDE generations on, are equal.
const int STEADY_POPULATIONS = 5;
const int STRIDE = 60;
const int MAX_GENERATIONS = 120000;
// The cells that are alive in any of this many generations decide which objects belong together.
const int HISTORY_GENERATIONS = 12;

using Plane = apg::upattern<apg::VTile28, 28>;

void settle(Plane &plane) {
    int run = 0;
    int64_t population = -1;
    for (int generation = 0; run < STEADY_POPULATIONS && generation < MAX_GENERATIONS; generation += STRIDE) {
        plane.advance(0, 0, STRIDE);
        const int64_t earlier = population;
        population = plane.totalPopulation();
        run = population == earlier ? run + 1 : 1;
    }
}

int main(int, char **argv) {
    const std::string root = argv[1];
    const int soups = std::stoi(argv[2]);
    apg::lifetree<uint32_t, 1> forest(MEMORY_MIB);
    apg::classifier classifier(&forest, "b3s23");
    std::map<std::string, int64_t> counts;
    const auto started = std::chrono::steady_clock::now();
    for (int soup = 0; soup < soups; soup++) {
        auto cells = apg::hashsoup(root + std::to_string(soup), "C1");
        Plane plane;
        plane.insertPattern(cells);
        settle(plane);
        plane.decache();
        plane.advance(0, 1, HISTORY_GENERATIONS);
        apg::incubator<56, 56> ash;
        apg::copycells(&plane, &ash);
        classifier.deeppurge(counts, ash, nullptr, true, true);
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
    std::cout << taken.count() << ' ' << counts["xs4_33"] << '\n';
}
