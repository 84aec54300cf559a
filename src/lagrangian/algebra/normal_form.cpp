// Proofs and simplification. An expression becomes a fraction of polynomials in its symbols and in atoms, which stand
// for its functions and roots. GiNaC's own normal() knows no identities of those, and has no bound on its effort.
#include <map>

#include "lagrangian/algebra/ginac.hpp"

namespace strutt::lagrangian {
namespace {

/// Products of two terms.
constexpr double proof_effort = 200'000;
constexpr double simplifying_effort = 4000;
/// sin(n·x) and exp(n·x) are written in those of x up to this n.
constexpr int largest_multiple = 12;

struct Fraction {
  ex numerator;                                        ///< expanded
  std::map<ex, int, GiNaC::ex_is_less> denominator{};  ///< expanded factors and their powers
};

GiNaC::exvector terms_in(const ex& e) {
  return is_a<GiNaC::add>(e) ? GiNaC::exvector(e.begin(), e.end()) : GiNaC::exvector{e};
}

class Normaliser {
 public:
  explicit Normaliser(double effort) : effort_(effort) {}

  /// With no atom to a power that an identity could lower, and with what divides out taken out.
  Fraction normal(const ex& e) { return cancelled(reduced(of(e))); }

  [[nodiscard]] ex restored(const Fraction& f) const {
    ex e = f.numerator.subs(meanings_, GiNaC::subs_options::no_pattern);
    for (const auto& [factor, power] : f.denominator)
      e *= GiNaC::pow(factor.subs(meanings_, GiNaC::subs_options::no_pattern), -power);
    return e;
  }

 private:
  /// atom^degree = value.
  struct Identity {
    ex atom;
    int degree;
    Fraction value;
  };

  void spend(double effort) {
    if ((effort_ -= effort) < 0) throw AlgebraError("too large to normalise");
  }

  ex times(const ex& a, const ex& b) {
    const auto count = [](const ex& e) { return is_a<GiNaC::add>(e) ? static_cast<double>(e.nops()) : 1.0; };
    spend(count(a) * count(b));
    return (a * b).expand();
  }

  Fraction times(Fraction a, const Fraction& b) {
    a.numerator = times(a.numerator, b.numerator);
    for (const auto& [factor, power] : b.denominator) a.denominator[factor] += power;
    return a;
  }

  Fraction plus(const std::vector<Fraction>& terms) {
    Fraction total;
    for (const Fraction& term : terms) {
      for (const auto& [factor, power] : term.denominator)
        total.denominator[factor] = std::max(total.denominator[factor], power);
    }
    GiNaC::exvector numerators;
    for (Fraction term : terms) {
      for (const auto& [factor, power] : total.denominator) {
        for (int k = term.denominator[factor]; k < power; ++k) term.numerator = times(term.numerator, factor);
      }
      numerators.push_back(term.numerator);
    }
    total.numerator = GiNaC::add(numerators);
    return total;
  }

  Fraction inverse(const Fraction& given) {
    const Fraction f = reduced(given);
    if (f.numerator.is_zero()) throw AlgebraError("it divides by zero");
    Fraction result{1};
    for (const auto& [factor, power] : f.denominator) result = times(result, raised({factor}, power));
    for (const ex& part : is_a<GiNaC::mul>(f.numerator) ? GiNaC::exvector(f.numerator.begin(), f.numerator.end())
                                                        : GiNaC::exvector{f.numerator}) {
      if (is_a<GiNaC::power>(part)) {
        result.denominator[part.op(0)] += ex_to<numeric>(part.op(1)).to_int();
        continue;
      }
      ex content = is_a<numeric>(part) ? part : ex(part.integer_content());
      if (divisors_.contains(-part / content)) content = -content;
      result.numerator /= content;
      if (!is_a<numeric>(part)) ++result.denominator[*divisors_.insert(part / content).first];
    }
    return result;
  }

  Fraction raised(const Fraction& base, int exponent) {
    const Fraction factor = exponent < 0 ? inverse(base) : base;
    Fraction result{1};
    for (int k = 0; k < std::abs(exponent); ++k) result = times(result, factor);
    return result;
  }

  /// Later atoms first: their identities may bring in earlier ones.
  Fraction reduced(Fraction f) {
    for (std::size_t i = identities_.size(); i-- > 0;) {
      const Identity identity = identities_[i];
      const int degree = f.numerator.degree(identity.atom);
      if (degree < identity.degree) continue;
      std::vector<Fraction> terms;
      for (int k = 0; k <= degree; ++k) {
        const ex rest = times(f.numerator.coeff(identity.atom, k), GiNaC::pow(identity.atom, k % identity.degree));
        terms.push_back(times({rest, f.denominator}, raised(identity.value, k / identity.degree)));
      }
      f = plus(terms);
    }
    return f;
  }

  static Fraction cancelled(Fraction f) {
    for (auto& [factor, power] : f.denominator) {
      ex quotient;
      for (; power > 0 && f.numerator.nops() < 200 && GiNaC::divide(f.numerator, factor, quotient); --power)
        f.numerator = quotient.expand();
    }
    return f;
  }

  /// The symbol for `meaning`; with a degree, `meaning` to that power is `value`.
  Fraction atom(const ex& meaning, int degree = 0, const Fraction& value = {}) {
    if (is_a<numeric>(meaning)) return of(meaning);
    const auto [place, added] = atoms_.emplace(meaning, GiNaC::symbol());
    if (added) meanings_[place->second] = meaning;
    if (added && degree > 0) identities_.push_back({place->second, degree, value});
    return {place->second};
  }

  /// An argument as a sum of whole multiples.
  std::vector<std::pair<int, ex>> multiples(const ex& argument) {
    const Fraction f = normal(argument);
    std::vector<std::pair<int, ex>> all;
    for (const ex& term : f.numerator.is_zero() ? GiNaC::exvector() : terms_in(f.numerator)) {
      const ex last = is_a<GiNaC::mul>(term) ? term.op(term.nops() - 1) : term;
      const numeric factor = is_a<numeric>(last) ? ex_to<numeric>(last) : numeric(1);
      const int count = factor.is_integer() && abs(factor) <= largest_multiple ? factor.to_int() : factor.csgn();
      all.emplace_back(count, restored({term / count, f.denominator}));
    }
    return all;
  }

  std::pair<Fraction, Fraction> sine_and_cosine(const ex& argument) {
    Fraction sine{0};
    Fraction cosine{1};
    for (const auto& [count, angle] : multiples(argument)) {
      Fraction s = atom(GiNaC::sin(angle));
      const Fraction c = atom(GiNaC::cos(angle), 2, {1 - s.numerator * s.numerator});
      if (count < 0) s.numerator = -s.numerator;
      for (int k = 0; k < std::abs(count); ++k) {
        const Fraction next = plus({times(sine, c), times(cosine, s)});
        cosine = plus({times(cosine, c), times(sine, {-s.numerator})});
        sine = next;
      }
    }
    return {sine, cosine};
  }

  Fraction exponential(const ex& argument) {
    Fraction result{1};
    for (const auto& [count, part] : multiples(argument)) result = times(result, raised(atom(GiNaC::exp(part)), count));
    return result;
  }

  Fraction power(const ex& base, const ex& exponent) {
    const auto is_small = [](const ex& e) {
      return e.info(GiNaC::info_flags::rational) && abs(ex_to<numeric>(e).numer()) <= 64 &&
             ex_to<numeric>(e).denom() <= 12;
    };
    if (is_small(exponent)) {
      const int degree = ex_to<numeric>(exponent).denom().to_int();
      const Fraction f = degree == 1 ? of(base) : normal(base);
      const Fraction root = degree == 1 ? f : atom(make(Op::power, restored(f), numeric(1, degree)), degree, f);
      return raised(root, ex_to<numeric>(exponent).numer().to_int());
    }
    const ex last = terms_in(exponent).back();
    if (is_small(last) && last.info(GiNaC::info_flags::integer))
      return times(power(base, exponent - last), power(base, last));
    return atom(make(Op::power, restored(normal(base)), exponent));
  }

  Fraction of(const ex& e) {
    if (const auto known = memory_.find(e); known != memory_.end()) return known->second;
    spend(1);
    const Fraction f = convert(e);
    return memory_[e] = f;
  }

  Fraction convert(const ex& e) {
    const Op op = op_of(e);
    if (op == Op::number && !e.info(GiNaC::info_flags::rational)) throw AlgebraError("it is not real");
    std::vector<Fraction> parts;
    for (std::size_t i = 0; (op == Op::sum || op == Op::product) && i < e.nops(); ++i) parts.push_back(of(e.op(i)));
    const ex a = e.nops() > 0 ? e.op(0) : e;
    switch (op) {
      case Op::number:
      case Op::symbol: return {e};
      case Op::pi: return atom(e);
      case Op::sum: return plus(parts);
      case Op::product:
        for (std::size_t i = 1; i < parts.size(); ++i) parts[0] = times(parts[0], parts[i]);
        return parts[0];
      case Op::power: return power(a, e.op(1));
      case Op::sin: return sine_and_cosine(a).first;
      case Op::cos: return sine_and_cosine(a).second;
      case Op::tan: return times(sine_and_cosine(a).first, inverse(sine_and_cosine(a).second));
      case Op::exp: return exponential(a);
      case Op::sinh:
      case Op::cosh:
        return times({numeric(1, 2)}, plus({exponential(a), times({op == Op::sinh ? -1 : 1}, exponential(-a))}));
      case Op::tanh: return times(of(GiNaC::sinh(a)), inverse(of(GiNaC::cosh(a))));
      case Op::abs: return times(of(make(Op::sign, a)), of(a));
      case Op::sign: {
        const ex argument = restored(normal(a));
        return is_a<numeric>(argument) ? Fraction{ex_to<numeric>(argument).csgn()} : atom(make(op, argument), 2, {1});
      }
      default: return atom(make(op, restored(normal(a)), e.nops() > 1 ? restored(normal(e.op(1))) : ex()));
    }
  }

  double effort_;
  Memory<Fraction> memory_;
  Memory<ex> atoms_;
  GiNaC::exmap meanings_;
  GiNaC::exset divisors_;  ///< so that a − b and b − a are one factor
  std::vector<Identity> identities_;
};

}  // namespace

bool proves_zero(const Expr& e) {
  try {
    return e.is_zero() || Normaliser(proof_effort).normal(e.held().value).numerator.is_zero();
  } catch (const std::exception&) {  // too large, or a pole that GiNaC meets on the way
    return false;
  }
}

Expr simplified(const Expr& e) {
  try {
    Normaliser normaliser(simplifying_effort);
    Fraction f = normaliser.normal(e.held().value);
    if (f.numerator.is_zero()) return 0;
    Expr best = e;
    GiNaC::exvector terms;
    for (const ex& term : terms_in(f.numerator)) terms.push_back(normaliser.restored({term, f.denominator}));
    for (const ex& form : {ex(GiNaC::add(terms)), normaliser.restored(f),
                           normaliser.restored({GiNaC::collect_common_factors(f.numerator), f.denominator})}) {
      if (wrap(form).size() < best.size()) best = wrap(form);
    }
    return best;
  } catch (const std::exception&) {  // too large, or a pole that GiNaC meets on the way
    return e;
  }
}

}  // namespace strutt::lagrangian
