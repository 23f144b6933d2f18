// A rectangular box.

double form_volume(double a, double b, double c);
double form_volume(double a, double b, double c) { return a * b * c; }

inline double Iqabc(double qa, double qb, double qc, double sld, double sld_solvent, double a, double b, double c) {
    const double shape = sas_sinx_x(qa * a / 2) * sas_sinx_x(qb * b / 2) * sas_sinx_x(qc * c / 2);
    return 1e-4 * square((sld - sld_solvent) * a * b * c * shape);
}

double Iq(double q, double sld, double sld_solvent, double a, double b, double c) {
    double sum = 0;
    for (int ring = 0; ring < GAUSS_N; ++ring) {
        const double across = q * sqrt(1 - square(GAUSS_Z[ring]));
        for (int node = 0; node < 76; ++node) {
            double s, k;
            SINCOS(M_PI_4 * (1 + Gauss76Z[node]), s, k);
            const double weight = GAUSS_W[ring] * Gauss76Wt[node] / 4;
            sum += weight * Iqabc(across * k, across * s, q * GAUSS_Z[ring], sld, sld_solvent, a, b, c);
        }
    }
    return sum;
}
