#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <vector>

int main(int argc, char **argv) {
    if (argc != 2)
        return 2;
    std::vector<float> tolls, waits;
    for (int car = std::atoi(argv[1]); car > 0; car--) {
        tolls.push_back(car % 3 ? 2.35f : 7.9f);
        waits.push_back(car % 5 ? 0.3f : 1.7f);
    }
    float waited = std::accumulate(waits.begin(), waits.end(), 0.0f);
    float takings = std::accumulate(tolls.begin(), tolls.end(), 0.0f);
    std::cout << std::fixed << std::setprecision(2) << "mean wait " << waited / waits.size() << '\n';
    std::cout << "takings " << takings << '\n';
}
