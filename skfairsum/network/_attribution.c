/* attribution.py's arithmetic for one text at a time, so that it stays in the cache.
 * That file explains the method, lays out the arrays, and is the reference for the results. */

#include "../_core/kernel.h"

#ifndef __GNUC__
#error "Without GCC's or Clang's vector instructions, the NumPy version is the one to use."
#endif

#define PANEL 32  /* a packed matrix is cut into panels of so many columns */
#define TILE 6    /* the most rows that are multiplied at once */
#define BLOCK 192 /* windows held at once, which bounds the memory that a long text takes */

typedef struct {
    /* The hidden layer's kernel: packed for the means, plain for the peaks, and all transposed. */
    const float *from_means, *from_peaks, *backward;
    const float *hidden_bias, *output_kernel, *output_bias;
    intp n_hidden, n_outputs;
} Head;

typedef struct { double total, count; } Bin;

typedef struct {
    const float *table, *kernels, *biases;
    const intp *rows, *counts, *sizes;
    intp n_texts, n_dimensions, n_convolutions, n_filters, n_steps, n_heads;
    intp n_places, widest; /* the sum and the largest of the window sizes */
    int of_probability;
    Head *heads;
    double *attributions;

    /* Room for the text at hand. From `means` on, a row is a step along the path. */
    float *sentences, *projected, *total, *weight, *peak, *slope, *at_pools;
    int *step, *ties;
    double *active, *credit;
    float *means, *lines, *hidden, *by_step;
    Bin *bins;
} Job;

static intp padded(intp n) { return (n + PANEL - 1) / PANEL * PANEL; }

static intp n_windows(intp n_sentences, intp size) { return MAX(n_sentences - size + 1, 1); }

/* How far along the path a step is. The row after the last step is the text itself. */
static float position(intp step, intp n_steps) {
    return step < n_steps ? (step + 0.5) / n_steps : 1;
}

/* The first step at which a ReLU is not as it started; `n_steps` stands for never, and for NaN. */
static int switching_step(float total, float bias, float n_steps) {
    float towards = bias > 0 ? -total : total;
    float step = MAX(fabsf(bias), 1e-20f) * n_steps / MAX(towards, 1e-30f) + 0.5f;
    return (int)MIN(step, n_steps);
}

/* out = left @ packed. Every row is rounded alike, so that repeated sentences tie exactly.
 * It runs up to a tile past the last row, and the rows of `out` are padded. */
static void multiply(const float *left, intp stride, intp n_rows, intp depth, const float *packed,
                     intp n_columns, float *out, int lanes) {
    const int tile = lanes == 16 ? TILE : lanes == 8 ? TILE / 2 : 1;
    for (intp column = 0; column < n_columns; column += PANEL, packed += depth * PANEL)
        for (intp row = 0; row < n_rows; row += tile) {
            float sums[TILE][PANEL] = {{0}};
            for (intp k = 0; k < depth; k++)
                for (int i = 0; i < tile; i++) {
                    float a = left[(row + i) * stride + k];
                    const float *b = packed + k * PANEL;
                    for (int j = 0; j < PANEL; j++)
                        sums[i][j] = lanes > 4 ? fmaf(a, b[j], sums[i][j]) : a * b[j] + sums[i][j];
                }
            for (int i = 0; i < tile; i++)
                for (int j = 0; j < PANEL; j++)
                    out[(row + i) * padded(n_columns) + column + j] = sums[i][j];
        }
}

/* What the sentences of a block add to each filter, at each place in a window. */
static void project(Job *job, const intp *rows, intp n_left, int lanes) {
    intp n = MIN(n_left, BLOCK + job->widest), D = job->n_dimensions;
    intp width = job->n_places * job->n_filters;
    for (intp i = 0; i < n; i++)
        memcpy(job->sentences + i * D, job->table + rows[i] * D, D * sizeof(float));
    multiply(job->sentences, D, n, D, job->kernels, width, job->projected, lanes);
}

/* Fills `total` with a window's input to each ReLU, and `step` with the step where it switches. */
static void read_window(Job *job, const float *parts, intp size, const float *bias) {
    intp F = job->n_filters, next = padded(job->n_places * F) + F;
    float *restrict total = job->total, n_steps = job->n_steps;
    memcpy(total, parts, F * sizeof(float));
    for (intp place = 1; place < size; place++)
        for (intp f = 0; f < F; f++) total[f] += parts[place * next + f];
    for (intp f = 0; f < F; f++) job->step[f] = switching_step(total[f], bias[f], n_steps);
}

/* Adds the window just read to the pools of convolution `c`. */
static void pool_window(Job *job, intp c) {
    intp F = job->n_filters;
    const float *total = job->total, *bias = job->biases + c * F;
    float *restrict peak = job->peak + c * F;
    int *restrict ties = job->ties + c * F;
    for (intp f = 0; f < F; f++) {
        job->active[c * F + f] += MAX(total[f] + bias[f], 0);
        ties[f] = total[f] > peak[f] ? 1 : ties[f] + (total[f] == peak[f]);
        peak[f] = MAX(total[f], peak[f]);
    }
    Bin *bins = job->bins + c * (job->n_steps + 1) * F;
    for (intp f = 0; f < F; f++) {
        Bin *bin = bins + job->step[f] * F + f;
        bin->total += total[f];
        bin->count += 1;
    }
}

/* The mean pool of convolution `c` all along the path. */
static void find_means(Job *job, intp c, intp n_sentences) {
    intp F = job->n_filters, S = job->n_steps, width = job->n_convolutions * F;
    const float *bias = job->biases + c * F;
    double share = 1.0 / n_windows(n_sentences, job->sizes[c]);
    Bin *bins = job->bins + c * (S + 1) * F, *all = bins + S * F;
    for (intp i = F; i < (S + 1) * F; i++) {
        bins[i].total += bins[i - F].total;
        bins[i].count += bins[i - F].count;
    }
    for (intp s = 0; s < S; s++) {
        float t = position(s, S), *restrict means = job->means + s * width + c * F;
        for (intp f = 0; f < F; f++) {
            double switched = t * bins[s * F + f].total + bias[f] * bins[s * F + f].count;
            double others = t * all[f].total + bias[f] * all[f].count - switched;
            means[f] = (bias[f] > 0 ? others : switched) * share;
        }
    }
    for (intp f = 0; f < F; f++) job->means[S * width + c * F + f] = job->active[c * F + f] * share;
}

static void add_scaled(float *restrict sums, float scale, const float *values, intp n) {
    for (intp i = 0; i < n; i++) sums[i] += scale * values[i];
}

/* The hidden layer's input all along the path. A max pool adds a straight line while its ReLU is
 * on, so `lines` needs only the change in slope and in height at each step. */
static void find_hidden(Job *job, const Head *head, int lanes) {
    intp S = job->n_steps, H = head->n_hidden, width = job->n_convolutions * job->n_filters;
    float *lines = memset(job->lines, 0, (S + 1) * 2 * H * sizeof(float));
    multiply(job->means, width, S + 1, width, head->from_means, H, job->hidden, lanes);
    add_scaled(lines + H, 1, head->hidden_bias, H);
    for (intp f = 0; f < width; f++) {
        float peak = job->peak[f], bias = job->biases[f], sign = bias > 0 ? -1 : 1;
        const float *kernel = head->from_peaks + f * H;
        if (bias > 0) add_scaled(lines, peak, kernel, H), add_scaled(lines + H, bias, kernel, H);
        if ((peak + bias > 0) == (bias > 0)) continue;
        float *line = lines + switching_step(peak, bias, S) * 2 * H;
        add_scaled(line, sign * peak, kernel, H), add_scaled(line + H, sign * bias, kernel, H);
    }
    for (intp s = 0; s <= S; s++) {
        float *line = lines + s * 2 * H, *hidden = job->hidden + s * padded(H);
        if (s > 0) add_scaled(line, 1, line - 2 * H, 2 * H);
        add_scaled(hidden, position(s, S), line, H), add_scaled(hidden, 1, line + H, H);
    }
}

static void find_outputs(const Head *head, const float *hidden, float *outputs) {
    for (intp o = 0; o < head->n_outputs; o++) {
        outputs[o] = head->output_bias[o];
        for (intp h = 0; h < head->n_hidden; h++)
            outputs[o] += MAX(hidden[h], 0) * head->output_kernel[o * head->n_hidden + h];
    }
}

/* Turns logits into the gradient of the chosen class's probability. */
static void probability_slope(float *logits, intp n, intp chosen) {
    float largest = logits[0], sum = 0;
    for (intp o = 0; o < n; o++) largest = MAX(largest, logits[o]);
    for (intp o = 0; o < n; o++) sum += logits[o] = expf(logits[o] - largest);
    float share = logits[chosen] / sum;
    for (intp o = 0; o < n; o++) logits[o] = share * ((o == chosen) - logits[o] / sum);
}

/* Fills `by_step` with the target's gradient at the pools, summed from each step on. */
static void differentiate(Job *job, const Head *head) {
    intp S = job->n_steps, H = head->n_hidden, O = head->n_outputs, stride = padded(H), chosen = 0;
    intp width = 2 * job->n_convolutions * job->n_filters;
    float *hidden = job->hidden, *slope = job->slope;
    find_outputs(head, hidden + S * stride, slope);
    for (intp o = 0; o < O; o++) chosen = slope[o] > slope[chosen] ? o : chosen;
    for (intp o = 0; o < O; o++) slope[o] = O > 1 ? (o == chosen) - 1.0 / O : slope[0] < 0 ? -1 : 1;

    /* Few hidden units switch in a step, so the gradient at the pools is updated, not redone. */
    float *restrict at_pools = job->at_pools, *restrict at_hidden = job->weight;
    float *before = memset(hidden + S * stride, 0, H * sizeof(float));
    memset(at_pools, 0, width * sizeof(float));
    for (intp s = S - 1; s >= 0; s--) {
        const float *row = hidden + s * stride;
        if (O > 1 && job->of_probability) {
            find_outputs(head, row, slope);
            probability_slope(slope, O, chosen);
        }
        memset(at_hidden, 0, H * sizeof(float));
        for (intp o = 0; o < O; o++)
            add_scaled(at_hidden, slope[o], head->output_kernel + o * H, H);
        for (intp h = 0; h < H; h++) {
            float now = row[h] > 0 ? at_hidden[h] : 0, change = now - before[h];
            if (change != 0) add_scaled(at_pools, change, head->backward + h * width, width);
            before[h] = now;
        }
        float *restrict summed = job->by_step + s * width;
        for (intp i = 0; i < width; i++) summed[i] = summed[width + i] + at_pools[i] * (1.0f / S);
    }
}

/* Credits the sentences of the window just read with their parts of its gradient. */
static void credit_window(Job *job, intp c, const float *parts, intp size, float share,
                          double *credit) {
    intp F = job->n_filters, next = padded(job->n_places * F) + F;
    intp stride = 2 * job->n_convolutions * F;
    const float *by_mean = job->by_step + 2 * c * F, *by_peak = by_mean + F;
    const float *bias = job->biases + c * F;
    float *restrict weight = job->weight;
    const int *step = job->step;
    for (intp f = 0; f < F; f++) weight[f] = by_mean[step[f] * stride + f];
    for (intp f = 0; f < F; f++) /* a ReLU that starts on has the steps before its switch */
        weight[f] = (bias[f] > 0 ? by_mean[f] - weight[f] : weight[f]) * share;
    for (intp f = 0; f < F; f++)
        if (job->total[f] == job->peak[c * F + f]) {
            float late = by_peak[step[f] * stride + f];
            weight[f] += (bias[f] > 0 ? by_peak[f] - late : late) / job->ties[c * F + f];
        }
    for (intp place = 0; place < size; place++)
        for (intp f = 0; f < F; f++) credit[place * F + f] += weight[f] * parts[place * next + f];
}

/* One pass over a text's windows: to pool them, or, given `out`, to credit their sentences. */
static void sweep(Job *job, const intp *rows, intp n, double *out, int lanes) {
    intp F = job->n_filters, stride = padded(job->n_places * F);
    for (intp start = 0; start < n; start += BLOCK) {
        intp held = MIN(n - start, BLOCK + job->widest);
        if (!out || n > BLOCK) project(job, rows + start, held, lanes);
        if (out) memset(job->credit, 0, held * F * sizeof(double));
        for (intp c = 0, place = 0; c < job->n_convolutions; place += job->sizes[c++]) {
            intp size = MIN(job->sizes[c], n), count = n_windows(n, size);
            for (intp w = 0; w < MIN(count - start, BLOCK); w++) {
                const float *parts = job->projected + w * stride + place * F;
                read_window(job, parts, size, job->biases + c * F);
                if (out) credit_window(job, c, parts, size, 1.0 / count, job->credit + w * F);
                else pool_window(job, c);
            }
        }
        for (intp f = 0; out && f < F; f++)
            for (intp i = 0; i < held; i++)
                out[(start + i) * job->n_heads] += job->credit[i * F + f];
    }
}

static void attribute_texts(Job *job, int lanes) {
    intp n_filters = job->n_convolutions * job->n_filters;
    for (intp text = 0, first = 0; text < job->n_texts; first += job->counts[text++]) {
        intp n = job->counts[text];
        if (n == 0) continue;
        memset(job->bins, 0, (job->n_steps + 1) * n_filters * sizeof(Bin));
        for (intp f = 0; f < n_filters; f++) job->active[f] = 0, job->peak[f] = -INFINITY;
        sweep(job, job->rows + first, n, NULL, lanes);
        for (intp c = 0; c < job->n_convolutions; c++) find_means(job, c, n);
        for (intp h = 0; h < job->n_heads; h++) {
            find_hidden(job, &job->heads[h], lanes);
            differentiate(job, &job->heads[h]);
            sweep(job, job->rows + first, n, job->attributions + first * job->n_heads + h, lanes);
        }
    }
}

DISPATCH(attribute_texts, Job)

static void read_head(PyObject *arrays, intp n_filters, Head *head) {
    PyObject *from_means, *from_peaks, *backward, *hidden_bias, *output_kernel, *output_bias;
    if (!PyArg_ParseTuple(arrays, "OOOOOO", &from_means, &from_peaks, &backward, &hidden_bias,
                          &output_kernel, &output_bias))
        return;
    intp H = head->n_hidden = length(hidden_bias), O = head->n_outputs = length(output_bias);
    head->from_means = items(from_means, 'f', n_filters * padded(H), false);
    head->from_peaks = items(from_peaks, 'f', n_filters * H, false);
    head->backward = items(backward, 'f', H * 2 * n_filters, false);
    head->hidden_bias = items(hidden_bias, 'f', H, false);
    head->output_kernel = items(output_kernel, 'f', O * H, false);
    head->output_bias = items(output_bias, 'f', O, false);
}

/* Zeroed memory on a cache line's border, which lasts as long as the list `owner` does. */
static void *room(PyObject *owner, intp size, size_t item_size) {
    intp n_bytes = size * item_size + 64;
    PyObject *bytes = PyErr_Occurred() ? NULL : PyBytes_FromStringAndSize(NULL, n_bytes);
    bool is_held = bytes && PyList_Append(owner, bytes) == 0;
    Py_XDECREF(bytes);
    if (!is_held) return NULL;
    char *memory = memset(PyBytes_AsString(bytes), 0, n_bytes);
    return memory + -(uintptr_t)memory % 64;
}

static PyObject *attribute(PyObject *self, PyObject *args) {
    Job job = {0};
    PyObject *table, *rows, *counts, *sizes, *kernels, *biases, *heads, *out;
    if (!PyArg_ParseTuple(args, "OnOOOOOnO!pnO", &table, &job.n_dimensions, &rows, &counts, &sizes,
                          &kernels, &biases, &job.n_filters, &PyTuple_Type, &heads,
                          &job.of_probability, &job.n_steps, &out))
        return NULL;
    intp D = job.n_dimensions, F = job.n_filters, n = length(rows), n_counted = 0, most_units = F;
    intp C = job.n_convolutions = length(sizes);
    job.n_texts = length(counts), job.n_heads = length(heads);
    job.table = items(table, 'f', length(table) * D, false);
    job.rows = items(rows, 'n', n, false);
    job.counts = items(counts, 'n', job.n_texts, false);
    job.sizes = items(sizes, 'n', C, false);
    check_range((intp[]){D, F, C, job.n_steps}, 4, 1, 1 << 24); /* exact as a float */
    check_range(job.rows, n, 0, length(table) - 1);
    check_range(job.counts, job.n_texts, 0, n);
    check_range(job.sizes, C, 1, 1 << 24);
    if (PyErr_Occurred()) return NULL;

    for (intp text = 0; text < job.n_texts; text++) n_counted += job.counts[text];
    for (intp c = 0; c < C; c++) {
        job.n_places += job.sizes[c];
        job.widest = MAX(job.widest, job.sizes[c]);
    }
    check_range(&n_counted, 1, n, n);
    job.kernels = items(kernels, 'f', D * padded(job.n_places * F), false);
    job.biases = items(biases, 'f', C * F, false);
    job.attributions = items(out, 'd', n * job.n_heads, true);

    PyObject *owner = PyList_New(0);
    job.heads = room(owner, job.n_heads, sizeof(Head));
    for (intp h = 0; h < job.n_heads && !PyErr_Occurred(); h++) {
        read_head(PyTuple_GetItem(heads, h), C * F, &job.heads[h]);
        most_units = MAX(most_units, MAX(job.heads[h].n_hidden, job.heads[h].n_outputs));
    }
    intp n_held = BLOCK + job.widest + TILE, n_steps = job.n_steps + 1 + TILE;
    job.sentences = room(owner, n_held * D, sizeof(float));
    job.projected = room(owner, n_held * padded(job.n_places * F), sizeof(float));
    job.credit = room(owner, n_held * F, sizeof(double));
    job.total = room(owner, F, sizeof(float));
    job.step = room(owner, F, sizeof(int));
    job.weight = room(owner, most_units, sizeof(float));
    job.slope = room(owner, most_units, sizeof(float));
    job.peak = room(owner, C * F, sizeof(float));
    job.ties = room(owner, C * F, sizeof(int));
    job.active = room(owner, C * F, sizeof(double));
    job.bins = room(owner, n_steps * C * F, sizeof(Bin));
    job.means = room(owner, n_steps * C * F, sizeof(float));
    job.lines = room(owner, n_steps * 2 * most_units, sizeof(float));
    job.at_pools = room(owner, 2 * C * F, sizeof(float));
    job.by_step = room(owner, n_steps * 2 * C * F, sizeof(float));
    job.hidden = room(owner, n_steps * padded(most_units), sizeof(float));
    if (!PyErr_Occurred()) attribute_texts_fastest(&job);
    Py_XDECREF(owner);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

MODULE(_attribution, attribute)
