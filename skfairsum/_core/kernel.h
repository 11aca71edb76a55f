/* What the compiled kernels share: checked arrays, and instructions chosen at run time. */

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef Py_ssize_t intp;

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* The memory of a C-ordered NumPy array, which lasts as long as the call's arguments do.
 * `type` is 'f' (float32), 'd' (float64), '?' (bool) or 'n' (intp). Any other type or size sets
 * an exception, and later calls then do nothing: check PyErr_Occurred() once, after the last. */
static inline void *items(PyObject *array, char type, intp size, bool writable) {
    Py_buffer view;
    int flags = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT | (writable ? PyBUF_WRITABLE : 0);
    if (PyErr_Occurred() || PyObject_GetBuffer(array, &view, flags) < 0) return NULL;
    bool is_intp = strchr("ilq", view.format[0]) && view.itemsize == sizeof(intp);
    if ((is_intp ? 'n' : view.format[0]) != type || view.len / view.itemsize != size)
        PyErr_Format(PyExc_ValueError, "Expected %zd items of type %c; got %zd of type %s.", size,
                     type, view.len / view.itemsize, view.format);
    void *memory = view.buf;
    PyBuffer_Release(&view);
    return memory;
}

/* len(array), under the same rule for errors. */
static inline intp length(PyObject *array) {
    return PyErr_Occurred() ? -1 : PyObject_Length(array);
}

/* Whatever a kernel uses as an index or a size must pass this first. */
static inline void check_range(const intp *values, intp size, intp lowest, intp highest) {
    if (PyErr_Occurred()) return;
    for (intp i = 0; i < size; i++)
        if (values[i] < lowest || values[i] > highest) {
            PyErr_Format(PyExc_ValueError, "%zd is not in %zd..%zd.", values[i], lowest, highest);
            return;
        }
}

/* From `void work(Job *job, int lanes)`, makes `void work_fastest(Job *job)`. It lets go of the
 * GIL and runs the widest build of `work` that the processor has. There is room for 16 * `lanes`
 * floats in registers, and above 4 lanes `fmaf` is one instruction. */
#if defined(__GNUC__) && defined(__x86_64__)
#define BUILD(work, Job, lanes, instructions) \
    __attribute__((target(instructions), flatten)) static void work##_##lanes(Job *job) { \
        work(job, lanes); \
    }
#define DISPATCH(work, Job) \
    BUILD(work, Job, 16, "avx512f,fma") \
    BUILD(work, Job, 8, "avx2,fma") \
    BUILD(work, Job, 4, "sse2") \
    static void work##_fastest(Job *job) { \
        Py_BEGIN_ALLOW_THREADS \
        if (__builtin_cpu_supports("avx512f")) work##_16(job); \
        else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) work##_8(job); \
        else work##_4(job); \
        Py_END_ALLOW_THREADS \
    }
#else
#ifdef __aarch64__
#define LANES 8
#else
#define LANES 4
#endif
#define DISPATCH(work, Job) \
    static void work##_fastest(Job *job) { \
        Py_BEGIN_ALLOW_THREADS \
        work(job, LANES); \
        Py_END_ALLOW_THREADS \
    }
#endif

/* The module `name`, which holds one function. */
#define MODULE(name, function) \
    static PyMethodDef methods[] = {{#function, function, METH_VARARGS, NULL}, {NULL}}; \
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, #name, NULL, 0, methods}; \
    PyMODINIT_FUNC PyInit_##name(void) { return PyModuleDef_Init(&module); }
