// All the stages and folds in one loop, with no list.
#include "../common.h"

namespace {

struct Report {
    long total = 0;
    long largest_amount = 0;
    long largest_id = -1;
    long small = 0;
    long check = 0;

    void pay(unsigned id, unsigned amount) {
        total += amount;
        if (amount > largest_amount) {
            largest_amount = amount;
            largest_id = id;
        }
        small += amount < 5000 ? 1 : 0;
        check += (id + amount) % 97;
    }
};

Report report_on(int day, unsigned count) {
    Generator random(day);
    Report report;
    for (unsigned id = 0; id < count; ++id) {
        const unsigned quantity = random(21);
        const unsigned price = 100 + random(9900);
        const unsigned distance = random(3000);
        if (quantity == 0 || distance >= 2800) {
            continue;
        }
        const unsigned goods = quantity * price * (quantity >= 10 ? 95 : 100) / 100;
        unsigned amount = (goods + 300 + distance * quantity / 10) * 120 / 100;
        if (amount > 180000) {
            report.pay(id, amount / 2);
            amount -= amount / 2;
        }
        report.pay(id, amount);
    }
    return report;
}

} // namespace

int main(int argc, char** argv) {
    const int size = size_argument(argc, argv);
    for (int day = 0; day < 40; ++day) {
        const Report report = report_on(day, size);
        std::printf("report = {check = %ld, largest = {amount = %ld, id = %ld}, small = %ld, total = %ld}\n",
                    report.check, report.largest_amount, report.largest_id, report.small, report.total);
    }
}
