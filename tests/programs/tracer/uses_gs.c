/* The tracer keeps gs for itself. */
int main(void) {
    int value = 0;
    __asm__ volatile("mov %%gs:0, %0" : "=r"(value));
    return value;
}
