// A hollow ball with a wall of layers. Its names are those of the engine, of OpenCL C, of C++ and of the helpers.

#define PI 3
#define scalar 1e-2
#define weight "not a number"

typedef struct {
    double real, mask;
} Parameters;

static const double SAS_BITS[2] = {4, 3};

static double sphere_volume(double half, double kernel) { return kernel * M_PI * cube(half) / PI; }

static double sinc(double global) { return sphere_volume(global, SAS_BITS[0]); }

static double terms(double real, double local, double class[]) {
    for (int new = 0; new < local; ++new) real += class[new];
    return real;
}

static double form_volume(double real, double local, double PI_[]) { return sinc(terms(real, local, PI_)); }

static double shell_volume(double real, double local, double step[]) {
    return form_volume(real, local, step) - sinc(real);
}

static double Iq(double q, double sld[], double real, double local, double step[]) {
    Parameters p = {real, 0};
    for (int clip = 0; clip < local; ++clip) {
        p.mask -= sld[clip] * sinc(p.real) * sas_3j1x_x(q * p.real);
        p.real += step[clip];
        p.mask += sld[clip] * sinc(p.real) * sas_3j1x_x(q * p.real);
    }
    return square(scalar * p.mask);
}
