unsigned ticks(double microseconds) {
    return (unsigned)(microseconds * 2);
}
