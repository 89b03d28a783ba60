#include <cstdint>
#include <cstdlib>
#include <iostream>

__attribute__((noinline)) double mirror(double *offset, std::uint64_t *raw, double x, double axis) {
    *offset = x - axis;
    *raw ^= std::uint64_t(1) << 63;
    return axis + *offset;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    double offset = 0;
    auto *raw = reinterpret_cast<std::uint64_t *>(&offset);
    std::cout << "image at " << mirror(&offset, raw, std::atof(argv[1]), std::atof(argv[2])) << '\n';
}
