#include <cstdlib>
#include <iostream>

struct Point {
    double x, y;
};

static Point next(Point p) {
    double square = p.x * p.x;
    return {1 - 1.4 * square + p.y, 0.3 * p.x};
}

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    Point p{0.1, 0.2};
    double clock = 0;
    for (int step = std::atoi(argv[1]); step > 0; step--) {
        p = next(p);
        clock = clock * 0.99 + 0.01;
    }
    std::cout << "warmed up " << clock << "\nat " << p.x << ' ' << p.y << '\n';
}
