/* zig's versions lean on fused multiplication, which WebAssembly has to emulate. */
#include <math.h>

#include "../replaceable.h"

/* An unrounded value, as a sum. */
struct exact {
    double rounded, error;
};

/* Each half of the number has 26 bits, so no product of halves is rounded. */
static struct exact square(double value) {
    double spread = value * (0x1p27 + 1), high = spread - (spread - value), low = value - high;
    double rounded = value * value;
    return (struct exact){rounded, high * high - rounded + 2 * high * low + low * low};
}

/* One step of Newton's method corrects the plain formula. No square may leave the normal range. */
static double corrected(double major, double minor) {
    struct exact large = square(major), small = square(minor);
    double root = __builtin_sqrt(large.rounded + small.rounded);
    struct exact sum = square(root);
    double gap = sum.rounded - large.rounded;
    double gap_error = sum.rounded - gap - large.rounded;
    double excess = (gap - small.rounded) + (gap_error + sum.error - large.error - small.error);
    return root - excess / (2 * root);
}

REPLACEABLE double hypot(double x, double y) {
    x = __builtin_fabs(x), y = __builtin_fabs(y);
    if (isinf(x) || isinf(y)) return INFINITY;
    double major = x > y ? x : y, minor = x > y ? y : x;
    /* This also takes zeros and NaN. */
    if (!(major - minor < major)) return major + minor;
    if (major > 0x1p400) return corrected(major * 0x1p-600, minor * 0x1p-600) * 0x1p600;
    if (minor < 0x1p-400) return corrected(major * 0x1p700, minor * 0x1p700) * 0x1p-700;
    return corrected(major, minor);
}

REPLACEABLE float hypotf(float x, float y) {
    return isinf(x) || isinf(y) ? INFINITY : __builtin_sqrt((double)x * x + (double)y * y);
}
