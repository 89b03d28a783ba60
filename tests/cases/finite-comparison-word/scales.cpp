#include <cstdlib>
#include <iostream>

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    double ratio = std::atof(argv[1]) / std::atof(argv[2]);
    if (ratio == 1)
        std::cout << "balanced\n";
    else
        std::cout << "tilted\n";
}
