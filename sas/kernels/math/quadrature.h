// Gauss-Legendre quadrature for a model's inner integrals:
//
//     for (Quadrature node = quadrature(a, b, phase); next_node(&node);) sum += node.weight * f(node.x);
//
// Nodes run from a to b. An integral that outgrows the largest rule is cut into equal panels.

#define SAS_MOST_PANELS 65536

typedef struct {
    scalar x, weight;
    scalar start, half_width;  // of the first panel
    int table, pairs;          // where the rule's positive nodes are, and how many
    int panels, panel, index;  // index runs from -pairs to pairs - 1
} Quadrature;

// Too many panels give NaN weights, which the engine reports, in place of a wrong sum or an endless loop.
static inline Quadrature panelled_rule(scalar a, scalar b, int rule, int panels) {
    Quadrature node;
    node.x = node.start = a;
    node.weight = 0;
    node.panels = panels <= SAS_MOST_PANELS ? panels : 1;
    node.half_width = panels <= SAS_MOST_PANELS ? (b - a) / (scalar)(2 * panels) : (scalar)NAN;
    node.table = gauss_rule_start[rule];
    node.pairs = gauss_rule_order[rule] / 2;
    node.panel = 0;
    node.index = -node.pairs - 1;
    return node;
}

// For an integrand that turns through `phase` radians from a to b, times a polynomial of degree 4 or less.
static inline Quadrature quadrature(scalar a, scalar b, scalar phase) {
    const scalar needed = fabs(phase) / gauss_rule_reach[SAS_GAUSS_RULES - 1];
    const int panels = needed < SAS_MOST_PANELS ? (int)needed + 1 : SAS_MOST_PANELS + 1;
    int rule = 0;
    while (rule < SAS_GAUSS_RULES - 1 && gauss_rule_reach[rule] * (scalar)panels < fabs(phase)) ++rule;
    return panelled_rule(a, b, rule, panels);
}

// At least `nodes` nodes in all.
static inline Quadrature quadrature_of_order(scalar a, scalar b, int nodes) {
    const int panels = nodes < 1 ? 1 : (nodes - 1) / gauss_rule_order[SAS_GAUSS_RULES - 1] + 1;
    int rule = 0;
    while (rule < SAS_GAUSS_RULES - 1 && gauss_rule_order[rule] <= (nodes - 1) / panels) ++rule;
    return panelled_rule(a, b, rule, panels);
}

static inline bool next_node(Quadrature* node) {
    if (++node->index == node->pairs) {
        node->index = -node->pairs;
        if (++node->panel == node->panels) return false;
    }
    const int entry = node->table + (node->index < 0 ? -1 - node->index : node->index);
    const scalar offset = node->index < 0 ? -gauss_rule_nodes[entry] : gauss_rule_nodes[entry];
    node->x = node->start + node->half_width * ((scalar)(2 * node->panel + 1) + offset);
    node->weight = node->half_width * gauss_rule_weights[entry];
    return true;
}
