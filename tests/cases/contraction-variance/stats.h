#include <vector>

template <class T> __attribute__((noinline)) T square(T x) {
    return x * x;
}

template <class T> T variance(const std::vector<T> &v) {
    T sum = 0, squares = 0;
    for (T x : v) {
        sum += x;
        squares += square(x);
    }
    T mean = sum / v.size(), mean_square = squares / v.size();
    return mean_square - mean * mean;
}
