// Draws, counts and wraps each word in one loop, into buffers that every page reuses.
#include "../common.h"

#include <string>
#include <vector>

namespace {

struct Entry {
    std::string word;
    long count;
};

using Buckets = std::vector<std::vector<Entry>>;

std::vector<std::string> vocabulary() {
    std::vector<std::string> words;
    for (const char* prefix : {"", "re", "un", "over", "counter"}) {
        for (const char* stem : {"do", "set", "load", "count", "charge", "balance", "question", "structure"}) {
            for (const char* suffix : {"", "s", "ing", "ations"}) {
                words.push_back(std::string(prefix) + stem + suffix);
            }
        }
    }
    return words;
}

void count_word(Buckets& buckets, const std::string& word) {
    if (buckets.size() <= word.size()) {
        buckets.resize(word.size() + 1);
    }
    std::vector<Entry>& bucket = buckets[word.size()];
    for (Entry& entry : bucket) {
        if (entry.word == word) {
            ++entry.count;
            return;
        }
    }
    bucket.push_back({word, 1});
}

// Gives the number of lines.
long write_page(const std::vector<std::string>& known, int seed, Buckets& buckets, std::string& page) {
    Generator random(seed);
    std::string possessive;
    std::size_t line_start = 0;
    long lines = 1;
    page.clear();
    for (int i = 0; i < 250; ++i) {
        const std::string& drawn = known[random(1 + random(known.size()))];
        const std::string& word = random(11) == 0 ? possessive.assign(drawn).append("'s") : drawn;
        count_word(buckets, word);
        if (page.size() - line_start + 1 + word.size() > 72) {
            page += " / ";
            line_start = page.size();
            ++lines;
        } else if (i > 0) {
            page += ' ';
        }
        page += word;
    }
    return lines;
}

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    const std::vector<std::string> known = vocabulary();
    Buckets buckets;
    std::string page;
    std::string longest;
    std::size_t characters = 0;
    long lines = 0;
    for (int seed = 0; seed < size; ++seed) {
        lines += write_page(known, seed, buckets, page);
        characters += page.size();
        if (page.size() > longest.size()) {
            longest.swap(page);
        }
    }

    Entry commonest{"", 0};
    long digest = 0;
    for (const auto& bucket : buckets) {
        for (const Entry& entry : bucket) {
            digest = (digest * 31 + entry.count) % 1000000007;
            if (entry.count > commonest.count) {
                commonest = entry;
            }
        }
    }
    std::printf("longest = \"%s\"\n", longest.c_str());
    std::printf("commonest = {count = %ld, word = \"%s\"}\n", commonest.count, commonest.word.c_str());
    std::printf("summary = {characters = %zu, digest = %ld, lines = %ld}\n", characters, digest, lines);
}
