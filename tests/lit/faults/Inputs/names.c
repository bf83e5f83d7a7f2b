/* Every kind of name that reaches a kernel or a message is outside ASCII. */
#include <stdio.h>

enum { größe = 64 };
#define 二倍(x) (2 * (x))

struct célula {
  double 温度;
  int número;
};

static const int таблица[4] = {3, 1, 4, 1};

#pragma acc routine seq
__attribute__((noinline)) static double 平方(double χ) { return χ * χ; }

int main(int argc, char **argv) {
  static struct célula células[größe];
  static double α[größe], β[größe];
  double Σ = 0, échelle = argc;
  (void)argv;
  for (int ï = 0; ï < größe; ï++)
    α[ï] = células[ï].温度 = células[ï].número = ï;
  /* clang-format off */
#pragma acc parallel loop copyin(α[0:größe{partition}], células) \
    copy(β[0:größe]) in_pattern(α[-1:1]) reduction(+ : Σ)
  /* clang-format on */
  for (int ï = 1; ï < größe - 1; ï++) {
    double 局部[4];
    for (int ĵ = 0; ĵ < 4; ĵ++)
      局部[ĵ] = 二倍(таблица[(ï + ĵ) % 4]);
    β[ï] = α[ï - 1] + α[ï + 1] + 平方(células[ï].温度) * \u00e9chelle + 局部[células[ï].número % 4];
    Σ += β[ï];
  }
#pragma acc serial copyin(β)
  printf("β[1] ≈ %.1f\n", β[1]);
  printf("Σ = %.1f\n", Σ);
  if (argc > 1) {
#pragma acc update self(β[0:größe])
  }
}
