#include <cstdlib>
#include <iostream>

struct Words {
    char **next;
    double number() {
        return std::atof(*next++);
    }
};

struct Window {
    double glass;
    Window(double width, double height) {
        glass = (width - 0.125) * (height - 0.375);
    }
};

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    Words words{argv + 1};
    Window window(words.number(), words.number());
    std::cout << "glass " << window.glass << " m2\n";
}
