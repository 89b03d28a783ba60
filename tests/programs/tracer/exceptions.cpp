// The unwinder finds its way by return addresses, which must be the program's own.
#include <cassert>
#include <stdexcept>
#include <string>

static int destroyed;

struct Guard {
    ~Guard() {
        destroyed++;
    }
};

[[gnu::noipa]] static void descend(int depth) {
    Guard guard;
    if (depth > 0)
        descend(depth - 1);
    if (depth == 0)
        throw std::runtime_error("bottom");
}

int main() {
    for (int i = 1; i <= 3; i++) {
        try {
            descend(9);
            return 1;
        } catch (const std::exception &error) {
            assert(error.what() == std::string("bottom") && destroyed == 10 * i);
        }
    }
}
