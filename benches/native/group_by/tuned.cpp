// Adds each sale to its store's summary as it is made, with no list of sales.
#include "../common.h"

#include <algorithm>
#include <vector>

namespace {

struct Summary {
    long sales = 0;
    long units = 0;
    long revenue = 0;
    long dearest = 0;
};

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    const int stores = 10 + size / 4000;
    std::vector<Summary> summaries;
    for (int week = 0; week < 52; ++week) {
        summaries.assign(stores, Summary{});
        Generator random(week);
        for (int i = 0; i < size; ++i) {
            Summary& summary = summaries[random(stores)];
            const long quantity = 1 + random(9);
            const long price = 50 + random(4950);
            ++summary.sales;
            summary.units += quantity;
            summary.revenue += quantity * price;
            summary.dearest = std::max(summary.dearest, price);
        }
        long best = 0;
        long digest = 0;
        for (const Summary& summary : summaries) {
            digest = (digest * 31 + summary.sales + summary.units + summary.revenue + summary.dearest) % 1000000007;
            best = std::max(best, summary.revenue);
        }
        std::printf("report = {best = %ld, digest = %ld}\n", best, digest);
    }
}
