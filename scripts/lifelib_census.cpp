// Prints lifelib's census of Life patterns, for tests/integration/program/census.rs. Each census is
// one line: "census:", and then the apgcode (the identifier) of each kind of object with its count.
//
// Without arguments, standard input is the body of one RLE file of ash, which is a random board
// that has settled. With --periodic, each line is the body of a pattern, and the census of a
// pattern that does not repeat is empty.

#include "classifier.h"

#include <iostream>
#include <iterator>
#include <string>

const int MEMORY_MIB = 1000;
const int MAX_PERIOD = 600;
// Objects of ash that come near each other within this many generations are looked at together.
const int ASH_GENERATIONS = 8;
const std::string RULE = "b3s23";

// Returns whether the pattern comes back to its own shape, anywhere, within MAX_PERIOD generations.
bool repeats(apg::pattern start) {
    start = start.centre();
    apg::pattern later = start;
    for (int generation = 0; generation < MAX_PERIOD; generation++) {
        later = later[1];
        if (later.empty()) {
            return false;
        }
        if (later.totalPopulation() == start.totalPopulation() && later.centre() == start) {
            return true;
        }
    }
    return false;
}

template <typename Counts> void print(const Counts &counts) {
    std::cout << "census:";
    for (const auto &kind : counts) {
        std::cout << ' ' << kind.first << ' ' << kind.second;
    }
    std::cout << '\n';
}

int main(int argc, char **) {
    apg::lifetree<uint32_t, 1> forest(MEMORY_MIB);
    apg::classifier classifier(&forest, RULE);
    if (argc == 1) {
        const std::string runs{std::istream_iterator<char>(std::cin), std::istream_iterator<char>()};
        print(classifier.census(apg::pattern(&forest, runs, RULE), ASH_GENERATIONS));
        return 0;
    }
    for (std::string runs; std::getline(std::cin, runs);) {
        apg::pattern pattern(&forest, runs, RULE);
        std::map<std::string, int> counts;
        if (repeats(pattern)) {
            for (const auto &apgcode : classifier.full_3dsep(pattern.apgcode())) {
                counts[apgcode]++;
            }
        }
        print(counts);
    }
}
