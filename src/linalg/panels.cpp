#include "linalg/panels.hpp"

#include <type_traits>

#include "linalg/vectors.hpp"

namespace strutt {
namespace {

/// Columns are taken a strip at a time, so that the work vector is read once for all of them.
constexpr int strip = 6;

/// The hardware does not foresee the jump to the next strip, so each strip fetches the next as it goes.
template <int width, typename Value>
[[gnu::always_inline]] inline void fetch(const Value* next, std::size_t row, std::size_t height) {
#pragma GCC unroll 8
  for (int c = 0; c < width; ++c) __builtin_prefetch(next + c * height + row, 0, 2);
}

/// One or two right-hand sides. The vector unit takes several rows at once, and `w` holds one side after the other.
template <int sides>
struct AlongRows {
  static constexpr int lanes = sides;

  static std::size_t place(std::size_t row, int side, std::size_t height) { return side * height + row; }

  template <int width, typename Value>
  [[gnu::always_inline]] static void subtract(const Value* l, std::size_t i, std::size_t height,
                                              const double (&y)[width][lanes], double* __restrict w) {
    constexpr std::size_t line = 64 / sizeof(Value);
    const auto take = [&](std::size_t row) __attribute__((always_inline)) {
      Quad sums[sides];
      STRUTT_UNROLL for (int k = 0; k < sides; ++k) load(sums[k], w + k * height + row);
      STRUTT_UNROLL for (int c = 0; c < width; ++c) {
        Quad entries;
        load(entries, l + c * height + row);
        STRUTT_UNROLL for (int k = 0; k < sides; ++k) sums[k] -= entries * y[c][k];
      }
      STRUTT_UNROLL for (int k = 0; k < sides; ++k) store(w + k * height + row, sums[k]);
    };
    for (; i + line <= height; i += line) {
      fetch<width>(l + width * height, i, height);
      STRUTT_UNROLL for (std::size_t part = 0; part < line; part += 4) take(i + part);
    }
    for (; i + 4 <= height; i += 4) take(i);
    for (; i < height; ++i) {
      STRUTT_UNROLL for (int c = 0; c < width; ++c) {
        STRUTT_UNROLL for (int k = 0; k < sides; ++k) w[k * height + i] -= l[c * height + i] * y[c][k];
      }
    }
  }

  template <int width, typename Value>
  [[gnu::always_inline]] static void sum(const Value* l, std::size_t i, std::size_t height,
                                         double (&sums)[width][lanes], const double* __restrict w) {
    constexpr std::size_t line = 64 / sizeof(Value);
    Quad partial[width][sides] = {};
    const auto take = [&](std::size_t row) __attribute__((always_inline)) {
      Quad known[sides];
      STRUTT_UNROLL for (int k = 0; k < sides; ++k) load(known[k], w + k * height + row);
      STRUTT_UNROLL for (int c = 0; c < width; ++c) {
        Quad entries;
        load(entries, l + c * height + row);
        STRUTT_UNROLL for (int k = 0; k < sides; ++k) partial[c][k] += entries * known[k];
      }
    };
    for (; i + line <= height; i += line) {
      fetch<width>(l - width * height, i, height);
      STRUTT_UNROLL for (std::size_t part = 0; part < line; part += 4) take(i + part);
    }
    for (; i + 4 <= height; i += 4) take(i);
    STRUTT_UNROLL for (int c = 0; c < width; ++c) {
      STRUTT_UNROLL for (int k = 0; k < sides; ++k) sums[c][k] = total(partial[c][k]);
    }
    for (; i < height; ++i) {
      STRUTT_UNROLL for (int c = 0; c < width; ++c) {
        STRUTT_UNROLL for (int k = 0; k < sides; ++k) sums[c][k] += l[c * height + i] * w[k * height + i];
      }
    }
  }
};

/// A bundle. The vector unit takes a row of it at once, in `Part`s that must be no wider than its registers.
template <typename Part>
struct AcrossLanes {
  static constexpr int lanes = Bundle::lanes;
  static constexpr int step = sizeof(Part) / sizeof(double);
  static constexpr int parts = lanes / step;

  static std::size_t place(std::size_t row, int lane, std::size_t /*height*/) { return row * lanes + lane; }

  template <int width>
  [[gnu::always_inline]] static void subtract(const double* l, std::size_t i, std::size_t height,
                                              const double (&y)[width][lanes], double* __restrict w) {
    Part known[width][parts];
    STRUTT_UNROLL for (int c = 0; c < width; ++c) {
      STRUTT_UNROLL for (int p = 0; p < parts; ++p) load(known[c][p], y[c] + p * step);
    }
    for (const double* next = l + width * height; i < height; ++i) {
      __builtin_prefetch(next + width * i, 0, 2);
      Part sums[parts];
      STRUTT_UNROLL for (int p = 0; p < parts; ++p) load(sums[p], w + i * lanes + p * step);
      STRUTT_UNROLL for (int c = 0; c < width; ++c) {
        STRUTT_UNROLL for (int p = 0; p < parts; ++p) sums[p] -= l[c * height + i] * known[c][p];
      }
      STRUTT_UNROLL for (int p = 0; p < parts; ++p) store(w + i * lanes + p * step, sums[p]);
    }
  }

  template <int width>
  [[gnu::always_inline]] static void sum(const double* l, std::size_t i, std::size_t height,
                                         double (&sums)[width][lanes], const double* __restrict w) {
    Part partial[width][parts] = {};
    for (const double* next = l - width * height; i < height; ++i) {
      __builtin_prefetch(next + width * i, 0, 2);
      Part known[parts];
      STRUTT_UNROLL for (int p = 0; p < parts; ++p) load(known[p], w + i * lanes + p * step);
      STRUTT_UNROLL for (int c = 0; c < width; ++c) {
        STRUTT_UNROLL for (int p = 0; p < parts; ++p) partial[c][p] += l[c * height + i] * known[p];
      }
    }
    STRUTT_UNROLL for (int c = 0; c < width; ++c) {
      STRUTT_UNROLL for (int p = 0; p < parts; ++p) store(sums[c] + p * step, partial[c][p]);
    }
  }
};

template <typename Way, int width, typename Value>
[[gnu::always_inline]] inline void forward_strip(const PanelOf<Value>& panel, int first, double* __restrict w) {
  const std::size_t height = panel.height;
  const Value* l = panel.values + first * height;
  double y[width][Way::lanes];
  STRUTT_UNROLL for (int c = 0; c < width; ++c) {
    const double inverse = 1.0 / l[c * height + first + c];
#pragma omp simd
    for (int k = 0; k < Way::lanes; ++k) {
      double& unknown = w[Way::place(first + c, k, height)];
      double sum = unknown;
      STRUTT_UNROLL for (int j = 0; j < c; ++j) sum -= l[j * height + first + c] * y[j][k];
      y[c][k] = unknown = sum * inverse;
    }
  }
  Way::template subtract<width>(l, first + width, height, y, w);
}

template <typename Way, int width, typename Value>
[[gnu::always_inline]] inline void backward_strip(const PanelOf<Value>& panel, int first, double* __restrict w) {
  const std::size_t height = panel.height;
  const Value* l = panel.values + first * height;
  double y[width][Way::lanes];
  Way::template sum<width>(l, first + width, height, y, w);
  STRUTT_UNROLL for (int c = width - 1; c >= 0; --c) {
    const double inverse = 1.0 / l[c * height + first + c];
#pragma omp simd
    for (int k = 0; k < Way::lanes; ++k) {
      double& unknown = w[Way::place(first + c, k, height)];
      double sum = unknown - y[c][k];
      STRUTT_UNROLL for (int j = width - 1; j > c; --j) sum -= l[c * height + first + j] * y[j][k];
      y[c][k] = unknown = sum * inverse;
    }
  }
}

template <typename Way, bool forward, typename Value>
[[gnu::always_inline]] inline void sweep(std::span<const PanelOf<Value>> panels, double* __restrict x,
                                         double* __restrict w) {
  constexpr std::size_t lanes = Way::lanes;
  for (std::size_t p = 0; p < panels.size(); ++p) {
    const PanelOf<Value>& panel = panels[forward ? p : panels.size() - 1 - p];
    const std::size_t height = panel.height;
    for (std::size_t i = 0; i < height; ++i) {
      STRUTT_UNROLL for (int k = 0; k < Way::lanes; ++k) w[Way::place(i, k, height)] = x[panel.rows[i] * lanes + k];
    }
    if constexpr (forward) {
      int column = 0;
      for (; column + strip <= panel.width; column += strip) forward_strip<Way, strip>(panel, column, w);
      for (; column + 3 <= panel.width; column += 3) forward_strip<Way, 3>(panel, column, w);
      for (; column < panel.width; ++column) forward_strip<Way, 1>(panel, column, w);
    } else {
      int end = panel.width;
      for (; end >= strip; end -= strip) backward_strip<Way, strip>(panel, end - strip, w);
      for (; end >= 3; end -= 3) backward_strip<Way, 3>(panel, end - 3, w);
      for (; end >= 1; --end) backward_strip<Way, 1>(panel, end - 1, w);
    }
    const std::size_t changed = forward ? height : panel.width;
    for (std::size_t i = 0; i < changed; ++i) {
      STRUTT_UNROLL for (int k = 0; k < Way::lanes; ++k) x[panel.rows[i] * lanes + k] = w[Way::place(i, k, height)];
    }
  }
}

template <bool forward, typename Value>
[[gnu::always_inline]] inline void sweep(std::span<const PanelOf<Value>> panels, std::size_t lanes, double* x,
                                         double* work) {
  if (lanes == 1) {
    sweep<AlongRows<1>, forward>(panels, x, work);
  } else if (lanes == 2) {
    sweep<AlongRows<2>, forward>(panels, x, work);
  } else if constexpr (std::is_same_v<Value, double>) {
    if (has_octets()) {
      sweep<AcrossLanes<Octet>, forward>(panels, x, work);
    } else {
      sweep<AcrossLanes<Quad>, forward>(panels, x, work);
    }
  }
}

}  // namespace

STRUTT_WIDE_VECTORS void solve_forward(std::span<const Panel> panels, std::size_t lanes, double* x, double* work) {
  sweep<true>(panels, lanes, x, work);
}

STRUTT_WIDE_VECTORS void solve_backward(std::span<const Panel> panels, std::size_t lanes, double* x, double* work) {
  sweep<false>(panels, lanes, x, work);
}

STRUTT_WIDE_VECTORS void solve_forward(std::span<const RoughPanel> panels, std::size_t lanes, double* x, double* work) {
  sweep<true>(panels, lanes, x, work);
}

STRUTT_WIDE_VECTORS void solve_backward(std::span<const RoughPanel> panels, std::size_t lanes, double* x,
                                        double* work) {
  sweep<false>(panels, lanes, x, work);
}

}  // namespace strutt
