#include <type_traits>

template <class T> __device__ int peek(T& object);
class Reader;

class Vault {
  typedef int Coin;
  struct Lock { int code; };
  enum { Size = 3 };
  Coin coins = 7;
  union { int spare = 2; float unused; };
  __device__ static int secret() { return 5; }
  __device__ explicit Vault(Lock lock) : coins(lock.code) {}
  friend class Reader;
  friend __device__ auto count(const Vault& vault) -> decltype(+vault.coins);
  template <class T> friend __device__ int peek(T&);
  template <class T> friend struct Auditor;

public:
  Vault() = default;
  __device__ static Vault open(int code) { return Vault(Lock{code}); }
  __device__ Lock lock() const;
  __device__ int total(int extra = secret()) const { return [this] { return coins; }() + extra; }
  struct Inner { __device__ int of(const Vault& vault) { return vault.coins + Vault::Size; } };
  friend __device__ int operator+(const Vault& a, const Vault& b) { return a.coins + b.spare; }
};

__device__ Vault::Lock Vault::lock() const { return {coins}; }
__device__ auto count(const Vault& vault) -> decltype(+vault.coins) { Vault::Coin c = vault.coins; return c; }
template <class T> __device__ int peek(T& object) { return object.coins; }
class Reader { public: __device__ static int read(const Vault& vault) { return vault.coins + Vault::secret(); } };
template <class T> struct Auditor { __device__ T audit(Vault vault) { return vault.spare; } };

class Base {
protected:
  int value = 1;
  __device__ Base() {}
  __device__ Base(const Base& other) : value(other.value + 1) {}
  __device__ ~Base() {}
  __device__ int get() const { return value; }
  __device__ static int scale() { return 10; }
};
struct Implicit : Base { using Base::get; using Base::scale; };
class Hidden : Base {
public:
  using Base::value;
  __device__ int sum(const Hidden& other) const { return this->Base::get() + other.get() + Base::scale(); }
  __device__ const Base* base() const { return this; }
  friend __device__ int inside(const Hidden& hidden) { return hidden.get(); }
};

template <class Derived> class Counter {
  friend Derived;
  __device__ Counter() {}
  int ticks = 4;
};
struct Clock : Counter<Clock> { __device__ Clock() {} __device__ int now() { return ticks; } };

template <class T> __device__ auto hasCoins(T* object, int) -> decltype((void)object->coins, true) { return true; }
template <class T> __device__ bool hasCoins(T*, long) { return false; }
struct Purse { int coins; };
class Unique { __device__ Unique(const Unique&); };

__global__ void test(int* passed, int) {
  Vault vault;
  CHECK(count(vault) == 7 && peek(vault) == 7 && Reader::read(vault) == 12);
  CHECK(Vault::open(9).lock().code == 9 && vault.total() == 12);
  CHECK(Vault::Inner().of(vault) == 10 && vault + vault == 9 && Auditor<int>().audit(vault) == 2);

  Implicit first;
  Implicit second = first;
  CHECK(second.get() == 2 && Implicit::scale() == 10);
  Hidden hidden;
  CHECK(hidden.value == 1 && hidden.sum(hidden) == 12 && inside(hidden) == 1);
  CHECK((const Base*)&hidden == hidden.base());
  CHECK(Clock().now() == 4);

  Purse purse;
  CHECK(hasCoins(&purse, 0) && !hasCoins(&vault, 0));
  CHECK(!std::is_constructible<Unique, const Unique&>::value && !std::is_constructible<Base>::value);
  CHECK(std::is_convertible<Implicit*, Base*>::value && !std::is_convertible<Hidden*, Base*>::value);
  CHECK(std::is_base_of<Base, Hidden>::value && std::is_constructible<Implicit>::value);
}
