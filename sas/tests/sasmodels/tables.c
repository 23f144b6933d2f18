// Tables and pointers as plain C writes them, with no word of address spaces.

static const double primes[] = {2, 3, 5, 7};
double limits[2][2] = {{1, 10}, {20, 30}};
const double* const both[] = {primes, primes + 2};
static int count = 3;
#define FACTORS primes

static double total(const double*, int);

static double total(const double* values, int n) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += *values++;
    return sum;
}

static const double* tail(const double table[], int skipped) { return &table[skipped]; }

static void choose(int first, double** chosen) { *chosen = first ? limits[0] : limits[1]; }

static void halve(double* result, double x) { *result = *(primes + 0) * x / 4; }

static double weight_sum(void) {
    const double *w, *z;
    const int n = gauss_weights(1.0, 1, &w, &z);
    return total(w, n);
}

double Iq(double q, double choice) {
    static const double square_plus[] = {1, 2, 3};
    constant double line[] = {4, 1};
    double half, *row, *own = &half;
    choose(0, &row);
    halve(own, 12);
    const double values[] = {weight_sum(),
                             row[0],
                             half,
                             limits[1][1],
                             both[1][0],
                             total(FACTORS, 4),
                             polevl(q, square_plus, 2),
                             polevl(q, line, 1),
                             p1evl(q, primes, 1),
                             tail(primes, count - 2)[0]};
    return values[(int)choice];
}
