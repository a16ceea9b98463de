// Times lifelib's soup engine on B3/S23. `bench_peers.py` builds it.
// Usage: lifelib_timer GENERATIONS... < an RLE's cells, without the header
// For each span of generations in turn, it prints the seconds and then the population.
#include "upattern.h"

#include <chrono>
#include <cstdio>
#include <iostream>
#include <string>

using Clock = std::chrono::steady_clock;

int main(int count, char **spans) {
    std::string cells, word;
    while (std::cin >> word) {
        cells += word;
    }
    // The tiles that apgsearch runs its soups on.
    apg::upattern<apg::VTile28, 28> soup;
    soup.insertPattern(cells);

    for (int span = 1; span < count; span++) {
        const Clock::time_point started = Clock::now();
        soup.advance(0, 0, std::stoi(spans[span]));
        const double taken = std::chrono::duration<double>(Clock::now() - started).count();
        std::printf("%f %d\n", taken, static_cast<int>(soup.totalPopulation()));
    }
}
