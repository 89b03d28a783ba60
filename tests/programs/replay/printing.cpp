#include "show.h"
#include <charconv>
#include <iomanip>
#include <iostream>
#include <sstream>

int main() {
    double sum = two + three, difference = seven - two;
    std::cout << std::fixed << "add(2,3) " << sum << " sub(7,2) " << std::setw(12) << float(difference) << std::endl;
    std::ostringstream text;
    text << two / three;
    char digits[32] = {};
    std::to_chars(digits, digits + 31, two / seven);
    std::cout << "div(2,7) " << digits << " div(2,3) " << text.str() << " to-int(div(7,2)) " << int(seven / two)
              << '\n';
    double parsed = 0;
    std::istringstream("0.7") >> parsed;
    std::cout << "mul(2,parsed) " << parsed * two << '\n';
}
