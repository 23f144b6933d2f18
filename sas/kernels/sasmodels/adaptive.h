// sasmodels' choice among four Gauss-Legendre rules. The host writes the tables and names the largest SAS_TOP_*,
// unless the model asks for one fixed rule.

#define SAS_NODE_BUDGET 100000  // of two nested loops together
#define sasmodels_ADAPTIVE_MAX_76 (SAS_NODE_BUDGET / 76)
#define sasmodels_ADAPTIVE_MAX_OUTER (SAS_NODE_BUDGET / 500)

typedef __constant sasmodels_double* GaussTable;

static inline int sasmodels_gauss_weights(scalar phase, int outer_nodes, GaussTable* weights, GaussTable* nodes) {
#ifndef SAS_TOP_ORDER
    *weights = sasmodels_GAUSS_W;
    *nodes = sasmodels_GAUSS_Z;
    return sasmodels_GAUSS_N;
#else
    const int wanted = phase < 10 ? 20 : phase < 100 ? 76 : phase < 750 ? 500 : 5000;
    const int affordable = SAS_NODE_BUDGET / (outer_nodes < 1 ? 1 : outer_nodes);
    const int most = wanted < affordable ? wanted : affordable;
    *weights = most < 76     ? sasmodels_Gauss20Wt
               : most < 500  ? sasmodels_Gauss76Wt
               : most < 5000 ? sasmodels_Gauss500Wt
                             : SAS_TOP_WEIGHTS;
    *nodes = most < 76     ? sasmodels_Gauss20Z
             : most < 500  ? sasmodels_Gauss76Z
             : most < 5000 ? sasmodels_Gauss500Z
                           : SAS_TOP_NODES;
    return most < 76 ? 20 : most < 500 ? 76 : most < 5000 ? 500 : SAS_TOP_ORDER;
#endif
}
