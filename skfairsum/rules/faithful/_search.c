/* The search of search.py, one text after another. That module is the reference. */

#include "../../_core/kernel.h"

typedef struct { double scale, goal, enough, charge; } Part;

typedef struct {
    intp n_texts, n_terms, reach, sweeps;
    const intp *counts, *part;
    const double *words, *price, *effect, *band;
    const Part *parts;
    const bool *fixed;
    bool *kept;
    double *terms, *part_words, *text_words;
} Job;

static inline double part_change(const Part *part, double words, double added) {
    double now = part->scale * words - part->goal, then = now + part->scale * added;
    int unquoted = (words + added < part->enough) - (words < part->enough);
    return then * then - now * now + part->charge * unquoted;
}

static inline void move(Job *job, intp text, intp unit) {
    double sign = job->kept[unit] ? -1 : 1;
    job->kept[unit] = !job->kept[unit];
    for (intp k = 0; k < job->n_terms; k++)
        job->terms[text * job->n_terms + k] += sign * job->effect[unit * job->n_terms + k];
    job->part_words[job->part[unit]] += sign * job->words[unit];
    job->text_words[text] += sign * job->words[unit];
}

/* Makes a unit's best move, and says whether there was one. */
static inline bool take_turn(Job *job, intp text, intp first, intp place) {
    intp K = job->n_terms, size = job->counts[text], unit = first + place, part = job->part[unit];
    const double *terms = job->terms + text * K, *effect = job->effect + unit * K;
    const double *band = job->band + 2 * text;
    double sign = job->kept[unit] ? -1 : 1, added = sign * job->words[unit];
    double alone = sign * job->price[unit];
    alone += part_change(&job->parts[part], job->part_words[part], added);
    for (intp k = 0; k < K; k++) alone -= terms[k] * terms[k];

    double now = job->text_words[text], least = 0;
    intp best = -1;
    for (intp step = 0; step <= job->reach && step < size; step++) {
        intp other = first + place + step - (place + step < size ? 0 : size);
        if (job->fixed[other] || (step && job->kept[other] == job->kept[unit])) continue;
        double other_sign = step ? -sign : 0, also_added = other_sign * job->words[other];
        double words = now + added + also_added;
        if (words < MIN(band[0], now) || words > MAX(band[1], now)) continue;

        intp other_part = job->part[other];
        double before = job->part_words[other_part] + (other_part == part ? added : 0);
        double change = alone + other_sign * job->price[other];
        change += part_change(&job->parts[other_part], before, also_added);
        for (intp k = 0; k < K; k++) {
            double moved = terms[k] + sign * effect[k] + other_sign * job->effect[other * K + k];
            change += moved * moved;
        }
        if (change < least) least = change, best = other;
    }
    if (best < 0) return false;
    move(job, text, unit);
    if (best != unit) move(job, text, best);
    return true;
}

static void descend_texts(Job *job) {
    for (intp text = 0, first = 0; text < job->n_texts; first += job->counts[text++]) {
        bool changed = true;
        for (intp sweep = 0; changed && sweep < job->sweeps; sweep++) {
            changed = false;
            for (intp place = 0; place < job->counts[text]; place++)
                changed |= !job->fixed[first + place] && take_turn(job, text, first, place);
        }
    }
}

static PyObject *descend(PyObject *module, PyObject *args) {
    PyObject *counts, *words, *price, *effect, *part, *parts, *band, *fixed;
    PyObject *kept, *terms, *part_words, *text_words;
    Job job;
    if (!PyArg_ParseTuple(args, "OOOOOOOOOOOOnnn", &counts, &words, &price, &effect, &part, &parts,
                          &band, &fixed, &kept, &terms, &part_words, &text_words, &job.n_terms,
                          &job.reach, &job.sweeps))
        return NULL;
    intp n = length(words), n_parts = length(parts), n_counted = 0;
    job.n_texts = length(counts);
    check_range(&job.n_terms, 1, 1, 1 << 24);
    job.counts = items(counts, 'n', job.n_texts, false);
    job.words = items(words, 'd', n, false);
    job.price = items(price, 'd', n, false);
    job.effect = items(effect, 'd', n * job.n_terms, false);
    job.part = items(part, 'n', n, false);
    job.parts = items(parts, 'd', 4 * n_parts, false);
    job.band = items(band, 'd', 2 * job.n_texts, false);
    job.fixed = items(fixed, '?', n, false);
    job.kept = items(kept, '?', n, true);
    job.terms = items(terms, 'd', job.n_texts * job.n_terms, true);
    job.part_words = items(part_words, 'd', n_parts, true);
    job.text_words = items(text_words, 'd', job.n_texts, true);
    check_range(job.counts, job.n_texts, 0, n);
    check_range(job.part, n, 0, n_parts - 1);
    if (PyErr_Occurred()) return NULL;
    for (intp text = 0; text < job.n_texts; text++) n_counted += job.counts[text];
    check_range(&n_counted, 1, n, n);
    if (PyErr_Occurred()) return NULL;

    Py_BEGIN_ALLOW_THREADS
    descend_texts(&job);
    Py_END_ALLOW_THREADS
    Py_RETURN_NONE;
}

MODULE(_search, descend)
