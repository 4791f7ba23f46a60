#include "queue.h"
static bool transmit(std::string frame) { frame += '\n'; return frame.size() < 10; }
// Leaves the message alone if it is refused.
bool try_send(std::string&& message) {
    return transmit(message);  // expect: keep message caller-uses
}
