// Times lifelib's engine for random boards on Conway's Life. bench_peers.py builds and runs this
// program. It runs each span of generations in turn, and prints the seconds and the population
// after each.
//
//     lifelib_timer GENERATIONS... < the body of an RLE file, without its header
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
    // These are the tiles that apgsearch, lifelib's search program, runs its random boards on.
    apg::upattern<apg::VTile28, 28> soup;
    soup.insertPattern(cells);

    for (int span = 1; span < count; span++) {
        const Clock::time_point started = Clock::now();
        soup.advance(0, 0, std::stoi(spans[span]));
        const double taken = std::chrono::duration<double>(Clock::now() - started).count();
        std::printf("%f %d\n", taken, static_cast<int>(soup.totalPopulation()));
    }
}
