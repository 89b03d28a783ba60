// Names that need demangling, qualifying and trimming.
#include <array>

#define KEPT __attribute__((noinline))

namespace mesh {
template <typename T, int N> struct Grid {
    T spacing;
    std::array<T, N> cells;
    KEPT T slope(const Grid &other) const {
        return spacing / std::get<2>(other.cells);
    }
    KEPT bool operator<(const Grid &other) const {
        return spacing < other.spacing;
    }
};

namespace {
KEPT double hidden(double x) {
    auto halve = [](double y) KEPT { return y / 2.1; };
    return halve(x) + 1;
}
} // namespace
} // namespace mesh

mesh::Grid<double, 4> coarse, fine;

int main(int argc, char **) {
    mesh::Grid<double, 4> *volatile grid = &coarse, *volatile other = &fine;
    return grid->slope(*other) + mesh::hidden(argc) > (*grid < *other);
}
