// One loop over the flights for each search, which fills a buffer of offers that all the searches use in turn.
#include "../../native/common.h"

#include <vector>

namespace {

struct Flight {
    int number;
    int departs;
    int minutes;
    int seats;
    int base;
    int bag;
};

struct Search {
    int early;
    int late;
    int party;
    int bags;
    int budget;
};

struct Offer {
    int number;
    int minutes;
    int price;
};

std::vector<Flight> timetable(int count) {
    Generator random(13);
    std::vector<Flight> flights;
    flights.reserve(count);
    for (int number = 0; number < count; ++number) {
        const int base = 4000 + random(30001);
        const int bag = 500 * random(7);
        flights.push_back({number, random(1440), 45 + random(400), random(9), base, bag});
    }
    return flights;
}

void fill_offers(std::vector<Offer>& offers, const std::vector<Flight>& flights, Search search) {
    offers.clear();
    for (const Flight& flight : flights) {
        if (flight.departs >= search.early && flight.departs <= search.late && flight.seats >= search.party) {
            const int price = flight.base * search.party + flight.bag * search.bags;
            if (price <= search.budget) {
                Offer& offer = offers.emplace_back();
                offer = {flight.number, flight.minutes, price};
            }
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    const std::vector<Flight> flights = timetable(2000);
    Generator random(17);
    std::vector<Offer> offers;
    long digest = 0;
    std::size_t offered = 0;
    long quoted = 0;
    for (int i = 0; i < size; ++i) {
        const int early = random(1000);
        const int late = early + 120 + random(600);
        fill_offers(offers, flights, {early, late, 1 + random(5), random(3), 20000 + random(90000)});
        if (offers.empty()) {
            continue;
        }
        const int per_minute = 10 + random(90);
        int best = 0;
        int least = INT32_MAX;
        for (const Offer& offer : offers) {
            if (const int cost = offer.price + offer.minutes * per_minute; cost < least) {
                least = cost;
                best = offer.number;
            }
            quoted += offer.price;
        }
        digest = (digest * 31 + best) % 1000000007;
        offered += offers.size();
    }
    std::printf("summary = {digest = %ld, offers = %zu, quoted = %ld}\n", digest, offered, quoted);
}
