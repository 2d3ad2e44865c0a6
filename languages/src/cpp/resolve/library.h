// As much of the standard library as tells what its containers and pointers hold, and what converts
// to them. Trees seldom include the real one. An iterator is written as a pointer, and the widths
// are those of a 64-bit Unix. The type traits are declared in `library.rs`.
typedef signed char int8_t; typedef short int16_t; typedef int int32_t; typedef long int64_t;
typedef unsigned char uint8_t; typedef unsigned short uint16_t; typedef unsigned uint32_t;
typedef unsigned long uint64_t, size_t, uintptr_t, uintmax_t;
typedef long ssize_t, intptr_t, ptrdiff_t, intmax_t, off_t, time_t;
typedef long int_fast64_t, int_fast32_t, int_least64_t; typedef unsigned long uint_fast64_t;
typedef int int_least32_t; typedef unsigned uint_least32_t;
size_t strlen(const char *); int strcmp(...); int memcmp(...); char *getenv(...);

namespace std {

using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::uint8_t; using ::uint16_t;
using ::uint32_t; using ::uint64_t; using ::size_t; using ::uintptr_t; using ::intptr_t;
using ::int_fast64_t; using ::int_fast32_t; using ::int_least64_t; using ::uint_fast64_t;
using ::int_least32_t; using ::uint_least32_t; using ::ptrdiff_t; using ::strlen;
using nullptr_t = decltype(nullptr);
struct nullopt_t {}; nullopt_t nullopt;
struct error_code { explicit operator bool() const; int value() const; string message() const; };

template <class A, class B> struct pair {
  using first_type = A; using second_type = B;
  A first; B second;
  pair(); pair(const A &, const B &);
  template <class X, class Y> pair(const pair<X, Y> &);
};
template <class... Items> struct tuple { template <class... Any> tuple(Any &&...); };

template <class T> struct __range {
  using value_type = T; using reference = T &; using const_reference = const T &;
  using pointer = T *; using const_pointer = const T *;
  using iterator = T *; using const_iterator = const T *;
  using reverse_iterator = T *; using const_reverse_iterator = const T *;
  using size_type = size_t; using difference_type = ptrdiff_t;
  T *begin(); T *end(); T *rbegin(); T *rend();
  const T *begin() const; const T *end() const; const T *rbegin() const; const T *rend() const;
  const T *cbegin() const; const T *cend() const; const T *crbegin() const; const T *crend() const;
  T *erase(...); size_t size() const; size_t capacity() const; bool empty() const;
};
template <class T> struct __sequence : __range<T> {
  T &operator[](size_t); T &at(size_t); T &front(); T &back(); T &top(); T *data();
  const T &operator[](size_t) const; const T &at(size_t) const; const T &front() const;
  const T &back() const; const T &top() const; const T *data() const;
  T &emplace_back(...); T &emplace_front(...); T *emplace(...); T *insert(...);
};
template <class T> struct __growing : __sequence<T> {
  __growing(); __growing(initializer_list<T>); explicit __growing(size_t, ...);
};
template <class K, class T> struct __keyed : __range<T> {
  using key_type = K;
  T *find(...); T *lower_bound(...); T *upper_bound(...); pair<T *, T *> equal_range(...) const;
  const T *find(...) const; const T *lower_bound(...) const; const T *upper_bound(...) const;
  pair<T *, bool> insert(...); pair<T *, bool> emplace(...); pair<T *, bool> try_emplace(...);
  pair<T *, bool> insert_or_assign(...); T *emplace_hint(...);
  size_t count(...) const; bool contains(...) const;
};
template <class K, class V> struct __mapping : __keyed<K, pair<const K, V>> {
  using mapped_type = V;
  V &operator[](K); V &at(K); const V &at(K) const;
};
template <class T> struct __holder {
  using element_type = T; using pointer = T *;
  T &operator*() const; T *operator->() const; T *get() const; T *release();
  T &operator[](size_t) const; explicit operator bool() const;
};
template <class T> struct __holder<T[]> : __holder<T> {};
template <class C, class Self> struct __text : __sequence<C> {
  Self substr(...) const; size_t length() const; int compare(...) const;
  size_t find(...) const; size_t rfind(...) const;
  size_t find_first_of(...) const; size_t find_last_of(...) const;
  size_t find_first_not_of(...) const; size_t find_last_not_of(...) const;
  static constexpr size_t npos = 0;
};

template <class T> struct initializer_list : __range<const T> {};
template <class T> struct vector : __growing<T> { using __growing<T>::__growing; };
template <class T> struct deque : __growing<T> { using __growing<T>::__growing; };
template <class T> struct list : __growing<T> { using __growing<T>::__growing; };
template <class T> struct forward_list : __growing<T> { using __growing<T>::__growing; };
template <class T> struct array : __sequence<T> {};
template <class T> struct span : __sequence<T> { template <class R> span(R &&, ...); };
template <class T> struct stack : __sequence<T> {};
template <class T> struct queue : __sequence<T> {};
template <class T> struct priority_queue : __sequence<T> {};
template <class C> struct basic_string : __text<C, basic_string<C>> {
  basic_string(); basic_string(const C *); basic_string(const C *, size_t); basic_string(size_t, C);
  const C *c_str() const; basic_string &append(...); basic_string &operator+=(...);
  operator basic_string_view<C>() const;
};
template <class C> struct basic_string_view : __text<const C, basic_string_view<C>> {
  basic_string_view(); basic_string_view(const C *); basic_string_view(const C *, size_t);
};
using string = basic_string<char>;
using wstring = basic_string<wchar_t>;
using string_view = basic_string_view<char>;
string operator+(const string &, const string &);
string operator+(const string &, const char *); string operator+(const char *, const string &);
string operator+(const string &, char); string operator+(char, const string &);
bool operator==(const string &, const string &); bool operator!=(const string &, const string &);
bool operator==(const string &, const char *); bool operator!=(const string &, const char *);
bool operator==(const char *, const string &); bool operator!=(const char *, const string &);
bool operator<(const string &, const string &);
bool operator==(string_view, string_view); bool operator!=(string_view, string_view);
string to_string(...);

struct ostream {
  ostream &operator<<(bool); ostream &operator<<(int); ostream &operator<<(unsigned);
  ostream &operator<<(long); ostream &operator<<(unsigned long); ostream &operator<<(double);
  ostream &operator<<(long long); ostream &operator<<(unsigned long long);
  ostream &operator<<(const void *); ostream &operator<<(ostream &(*)(ostream &));
};
ostream &operator<<(ostream &, char); ostream &operator<<(ostream &, const char *);
ostream &operator<<(ostream &, const string &); ostream &operator<<(ostream &, string_view);
ostream &endl(ostream &); ostream &flush(ostream &); ostream &hex(ostream &); ostream &dec(ostream &);
struct ostringstream : ostream { string str() const; };
struct stringstream : ostream { string str() const; };
struct ofstream : ostream {};
ostream cout, cerr, clog;

template <class T> struct set : __keyed<T, const T> {};
template <class T> struct multiset : __keyed<T, const T> {};
template <class T> struct unordered_set : __keyed<T, const T> {};
template <class T> struct unordered_multiset : __keyed<T, const T> {};
template <class K, class V> struct map : __mapping<K, V> {};
template <class K, class V> struct multimap : __mapping<K, V> {};
template <class K, class V> struct unordered_map : __mapping<K, V> {};
template <class K, class V> struct unordered_multimap : __mapping<K, V> {};

template <class T> struct unique_ptr : __holder<T> {
  unique_ptr(); unique_ptr(nullptr_t); explicit unique_ptr(T *, ...);
  template <class U, class = enable_if_t<is_convertible_v<U *, T *>>> unique_ptr(unique_ptr<U> &&);
};
template <class T> struct shared_ptr : __holder<T> {
  shared_ptr(); shared_ptr(nullptr_t); explicit shared_ptr(T *, ...);
  template <class U, class = enable_if_t<is_convertible_v<U *, T *>>> shared_ptr(unique_ptr<U> &&);
  template <class U, class = enable_if_t<is_convertible_v<U *, T *>>> shared_ptr(const shared_ptr<U> &);
};
template <class T> struct weak_ptr {
  weak_ptr(); template <class U> weak_ptr(const shared_ptr<U> &);
  shared_ptr<T> lock() const;
};
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); };
template <class T> struct optional {
  using value_type = T;
  optional(); optional(nullopt_t);
  template <class U = T, class = enable_if_t<is_convertible_v<U, T>>> optional(U &&);
  template <class U, class = enable_if_t<is_convertible_v<U, T>>> optional(const optional<U> &);
  T &operator*(); T *operator->(); T &value(); T &emplace(...);
  const T &operator*() const; const T *operator->() const; const T &value() const;
  T value_or(...) const; bool has_value() const; explicit operator bool() const;
};
template <class T> struct expected : optional<T> { using optional<T>::optional; };
template <class T> struct atomic {
  atomic(T); operator T() const; T operator->() const;
  T load(...) const; T exchange(...); T fetch_add(...); T fetch_sub(...);
};
template <class T> struct reference_wrapper { reference_wrapper(T &); T &get() const; operator T &() const; };
template <class T> struct future { T get(); };
template <class F> struct function {};
template <class R> struct function<R()> {
  function(); function(nullptr_t);
  template <class F, class = enable_if_t<is_invocable_v<F>>> function(F);
  R operator()(...) const; explicit operator bool() const;
};
template <class T> struct numeric_limits { static T min(); static T max(); static T lowest(); static T infinity(); };

template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);
template <class T> optional<T> make_optional(T value);
template <class A, class B> pair<A, B> make_pair(A first, B second);
template <class... Items> tuple<Items...> make_tuple(Items... items);
template <class... Items> tuple<Items &...> tie(Items &...items);
template <class T> remove_reference_t<T> &&move(T &&value);
template <class T> T &&forward(...);
template <class T> T exchange(T value, ...);
template <class T> const T &as_const(T &value);
template <class T> reference_wrapper<T> ref(T &value);
template <class T> T *addressof(T &value);
template <class T> T &&declval();
template <class T, class... Items> __trait_element<T, Items...> &get(const tuple<Items...> &);
template <class T, class A, class B> __trait_element<T, A, B> &get(const pair<A, B> &);
template <class T> __trait_element<T> &get(...);
template <class T> T *get_if(...);
template <class T> T min(T a, ...);
template <class T> T max(T a, ...);
template <class T> T min(initializer_list<T>);
template <class T> T max(initializer_list<T>);
template <class T> T abs(T value);
template <class R> decltype(range.begin()) begin(R &range);
template <class R> decltype(range.begin()) end(R &range);
template <class T, size_t N> T *begin(T (&array)[N]);
template <class T, size_t N> T *end(T (&array)[N]);
template <class R> decltype(range.rbegin()) rbegin(R &range);
template <class R> decltype(range.rbegin()) rend(R &range);
size_t size(...); ptrdiff_t distance(...);
template <class I> I next(I at, ...);
template <class I> I prev(I at, ...);
template <class I> I find(I first, ...);
template <class I> I find_if(I first, ...);
template <class I> I find_if_not(I first, ...);
template <class I> I lower_bound(I first, ...);
template <class I> I upper_bound(I first, ...);
template <class I> I partition_point(I first, ...);
template <class I> I min_element(I first, ...);
template <class I> I max_element(I first, ...);
template <class I> pair<I, I> equal_range(I first, ...);
template <class I> I make_reverse_iterator(I at);

template <class I> struct iterator_traits {
  using reference = decltype(*declval<I &>());
  using value_type = remove_cvref_t<reference>;
  using pointer = remove_reference_t<reference> *;
  using difference_type = ptrdiff_t;
};
template <class I> using reverse_iterator = I;
template <class I> using move_iterator = I;
template <class T, T V> struct integral_constant { static constexpr bool value = V; };
template <bool V> using bool_constant = integral_constant<bool, V>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <class... A> using void_t = __trait_void<A...>;
template <class F, class... A> using invoke_result_t = decltype(declval<F>()(declval<A>()...));

} // namespace std
