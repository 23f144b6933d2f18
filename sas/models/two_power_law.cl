real intensity(real q, const Parameters* p) {
    const scalar second_scale = p->coefficent_1 * pow(p->crossover, p->power_2 - p->power_1);
    return q <= p->crossover ? power_law_term(q, p->coefficent_1, p->power_1)
                             : power_law_term(q, second_scale, p->power_2);
}
