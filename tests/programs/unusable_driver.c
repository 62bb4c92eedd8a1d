/* Built as libcuda.so.1: a driver that is present, and good for nothing. */
int cuDriverGetVersion(int *version);

int cuDriverGetVersion(int *version) {
    *version = 10020;
    return 0;
}
