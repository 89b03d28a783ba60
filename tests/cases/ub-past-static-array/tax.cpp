#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

double allowances[4] = {0.11, 0.13, 0.17, 0.19};
double rates[4] = {0.0, 0.2, 0.4, 0.45};
double surcharges[4] = {0.02, 0.03, 0.05, 0.07};
double limits[4] = {12570, 50270, 125140, 400000};

static int bracket(double income) {
    int k = 0;
    while (k < 4 && income > limits[k])
        k++;
    return k;
}

static double marginal(double income) {
    int k = bracket(income);
    return rates[k];
}

static double levy(double income, int region) {
    return income * (surcharges[region] + allowances[region] / 10);
}

struct Payer {
    std::string name;
    double income;
    int region;

    double on_bonus(double bonus) const {
        return bonus * marginal(income);
    }
};

int main() {
    std::vector<Payer> payers = {
        {"Ames", 31000, 0},
        {"Birk", 88000, 2},
        {"Cole", 512000, 1},
        {"Dunn", 9000, 3},
    };
    std::cout << std::fixed << std::setprecision(2);
    for (const Payer &p : payers) {
        double due = p.on_bonus(2750);
        std::cout << p.name << ": bonus tax " << due << ", levy " << levy(p.income, p.region) << '\n';
    }
    return 0;
}
