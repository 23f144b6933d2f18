// A self-checking kernel runs on 8 x 4 work-items in groups of 4 x 2. It counts its expectations in report[0] and its
// failures in report[1], and lists the lines of the failures after that.

#define REPORT_SIZE 64

// The host passes 1 for `one`, which keeps the compiler from working out the answers.
#define CHECK_PARAMETERS global int *report, int one, local int *first_tile, local long *second_tile

static void record(global int* report, int holds, int line) {
    atomic_inc(report);
    if (holds) return;
    const int slot = 2 + atomic_inc(report + 1);
    if (slot < REPORT_SIZE) report[slot] = line;
}

#define EXPECT(condition) record(report, condition, __LINE__)
#define EXPECT_ALL(condition) EXPECT(all(condition))
#define EXPECT_WITHIN(value, expected, relative) EXPECT(fabs((value) / FPL(expected) - FP_1) <= (relative))
