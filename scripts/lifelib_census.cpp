// For the tests: reads the body of an RLE file of settled Life ash, and prints lifelib's count of each apgcode.

#include "classifier.h"

#include <iostream>
#include <iterator>
#include <string>

int main() {
    const int MEMORY_MIB = 1000;
    // Objects that come near each other within this many generations are looked at together.
    const int GENERATIONS = 8;
    const std::string RULE = "b3s23";

    const std::string cells{std::istream_iterator<char>(std::cin), std::istream_iterator<char>()};
    apg::lifetree<uint32_t, 1> forest(MEMORY_MIB);
    const apg::pattern ash(&forest, cells, RULE);
    for (const auto &kind : apg::classifier(&forest, RULE).census(ash, GENERATIONS)) {
        std::cout << kind.first << ' ' << kind.second << '\n';
    }
}
