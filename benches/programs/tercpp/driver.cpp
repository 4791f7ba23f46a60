// Model-written. Scores sentences against references, from which they differ by a moved phrase and a few words.
#include <algorithm>
#include <iostream>
#include <memory>
#include <random>

#include "tercalc.h"

int main() {
    const std::vector<std::string> words = Tools::stringToVector(
        "the the the of of to and in that a is for we this commission parliament european report member states must "
        "should proposal citizens development responsibility environment policy new also very important council vote",
        " ");
    std::minstd_rand random;
    for (int sentence = 0; sentence < 30; ++sentence) {
        std::vector<std::string> reference(12 + random() % 16);
        for (std::string& word : reference) word = words[random() % words.size()];
        std::vector<std::string> hypothesis = reference;
        const auto phrase = hypothesis.begin() + random() % (hypothesis.size() - 8);
        std::rotate(phrase, phrase + 3, phrase + 8);
        for (std::string& word : hypothesis) {
            if (random() % 4 == 0) word = words[random() % words.size()];
        }
        const std::unique_ptr<TERCpp::terCalc> calculator(new TERCpp::terCalc);
        TERCpp::terAlignment alignment = calculator->TER(std::move(hypothesis), std::move(reference));
        alignment.averageWords = alignment.numWords;
        std::cout << alignment.toString() << '\n';
    }
}
