/* nbody STEPS: 64 bodies under gravity, at about 55,000 operations a step. Prints the energy and some speeds. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BODIES = 64 };

typedef struct {
    double position[3], velocity[3], mass;
} Body;

static void attract(Body *a, Body *b, double dt) {
    double dx = a->position[0] - b->position[0];
    double dy = a->position[1] - b->position[1];
    double dz = a->position[2] - b->position[2];
    double squared = dx * dx + dy * dy + dz * dz + 0.01;
    double strength = dt / (squared * sqrt(squared));
    double on_a = b->mass * strength, on_b = a->mass * strength;
    a->velocity[0] -= dx * on_a;
    a->velocity[1] -= dy * on_a;
    a->velocity[2] -= dz * on_a;
    b->velocity[0] += dx * on_b;
    b->velocity[1] += dy * on_b;
    b->velocity[2] += dz * on_b;
}

static void advance(Body *bodies, double dt) {
    for (int i = 0; i < BODIES; i++)
        for (int j = i + 1; j < BODIES; j++)
            attract(&bodies[i], &bodies[j], dt);
    for (int i = 0; i < BODIES; i++)
        for (int axis = 0; axis < 3; axis++)
            bodies[i].position[axis] += dt * bodies[i].velocity[axis];
}

int main(int argc, char **argv) {
    long steps = argc > 1 ? atol(argv[1]) : 100;
    static Body bodies[BODIES];
    for (int i = 0; i < BODIES; i++)
        bodies[i] = (Body){.position = {i * 37 % 101 / 10.0, i * 53 % 103 / 10.0, i * 71 % 107 / 10.0},
                           .mass = (10 + i % 7) / 10.0};
    for (long step = 0; step < steps; step++)
        advance(bodies, 1e-4);
    double energy = 0;
    for (int i = 0; i < BODIES; i++)
        for (int axis = 0; axis < 3; axis++)
            energy += 0.5 * bodies[i].mass * bodies[i].velocity[axis] * bodies[i].velocity[axis];
    printf("%.17g\n", energy);
    for (int i = 0; i < BODIES; i += 8)
        printf("%.17g\n", bodies[i].velocity[0]);
}
