// As much of the standard library as tells what its containers and pointers hold. Trees seldom
// include the real one. An iterator is written as a pointer, and `__known` is its first argument
// whose type is known.
namespace std {

template <class A, class B> struct pair { A first; B second; };
template <class... Items> struct tuple {};

template <class T> struct __range {
  using value_type = T; using reference = T; using const_reference = T;
  using pointer = T *; using const_pointer = T *;
  using iterator = T *; using const_iterator = T *;
  using reverse_iterator = T *; using const_reverse_iterator = T *;
  T *begin(); T *end(); T *cbegin(); T *cend(); T *rbegin(); T *rend(); T *crbegin(); T *crend();
  T *erase(...); int size(); bool empty();
};
template <class T> struct __sequence : __range<T> {
  T &operator[](int); T &at(int); T &front(); T &back(); T &top(); T *data();
  T &emplace_back(...); T &emplace_front(...); T *emplace(...); T *insert(...);
};
template <class K, class T> struct __keyed : __range<T> {
  using key_type = K;
  T *find(...); T *lower_bound(...); T *upper_bound(...); pair<T *, T *> equal_range(...);
  pair<T *, bool> insert(...); pair<T *, bool> emplace(...); pair<T *, bool> try_emplace(...);
  pair<T *, bool> insert_or_assign(...); T *emplace_hint(...);
};
template <class K, class V> struct __mapping : __keyed<K, pair<K, V>> {
  using mapped_type = V;
  V &operator[](K); V &at(K);
};
template <class T> struct __holder {
  using element_type = T;
  T &operator*(); T *operator->(); T *get(); T *release(); T &operator[](int);
};

template <class T> struct vector : __sequence<T> {};
template <class T> struct array : __sequence<T> {};
template <class T> struct deque : __sequence<T> {};
template <class T> struct list : __sequence<T> {};
template <class T> struct forward_list : __sequence<T> {};
template <class T> struct span : __sequence<T> {};
template <class T> struct initializer_list : __sequence<T> {};
template <class T> struct stack : __sequence<T> {};
template <class T> struct queue : __sequence<T> {};
template <class T> struct priority_queue : __sequence<T> {};
template <class C> struct basic_string : __sequence<C> { basic_string substr(...); C *c_str(); };
template <class C> struct basic_string_view : __sequence<C> { basic_string_view substr(...); };
using string = basic_string<char>;
using wstring = basic_string<wchar_t>;
using string_view = basic_string_view<char>;
template <class T> struct set : __keyed<T, T> {};
template <class T> struct multiset : __keyed<T, T> {};
template <class T> struct unordered_set : __keyed<T, T> {};
template <class T> struct unordered_multiset : __keyed<T, T> {};
template <class K, class V> struct map : __mapping<K, V> {};
template <class K, class V> struct multimap : __mapping<K, V> {};
template <class K, class V> struct unordered_map : __mapping<K, V> {};
template <class K, class V> struct unordered_multimap : __mapping<K, V> {};

template <class T> struct unique_ptr : __holder<T> {};
template <class T> struct shared_ptr : __holder<T> {};
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); };
template <class T> struct optional : __holder<T> { T &value(); T value_or(T); T &emplace(...); };
template <class T> struct expected : optional<T> {};
template <class T> struct atomic : __holder<remove_pointer_t<T>> { T load(...); T exchange(...); };
template <class T> struct reference_wrapper { T &get(); };
template <class T> struct future { T get(); };
template <class F> struct function {};
template <class R> struct function<R()> { R operator()(...); };

template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);
template <class T> optional<T> make_optional(T value);
template <class A, class B> pair<A, B> make_pair(A first, B second);
template <class T> T move(T value);
template <class T> T forward(T value);
template <class T> T exchange(T value, ...);
template <class T> T as_const(T value);
template <class T> T *addressof(T value);
template <class T> T declval();
template <class T> T get(...);
template <class T> T *get_if(...);
template <class T> T min(T a, ...);
template <class T> T max(T a, ...);
template <class R> decltype(range.begin()) begin(R range);
template <class R> decltype(range.begin()) end(R range);
template <class R> decltype(range.begin()) rbegin(R range);
template <class R> decltype(range.begin()) rend(R range);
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
  using value_type = decltype(*declval<I>());
  using reference = value_type;
  using pointer = value_type *;
};
template <class I> using reverse_iterator = I;
template <class I> using move_iterator = I;
template <class T> struct __same { using type = T; };
template <class T> using decay = __same<T>;
template <class T> using remove_const = __same<T>;
template <class T> using remove_cv = __same<T>;
template <class T> using remove_reference = __same<T>;
template <class T> using decay_t = T;
template <class T> using add_const_t = T;
template <class T> using add_lvalue_reference_t = T;
template <class T> using remove_const_t = T;
template <class T> using remove_cv_t = T;
template <class T> using remove_cvref_t = T;
template <class T> using remove_reference_t = T;
template <class T> using add_pointer_t = T *;
template <class T> struct remove_pointer : __same<T> {};
template <class T> struct remove_pointer<T *> : __same<T> {};
template <class T> using remove_pointer_t = typename remove_pointer<T>::type;
template <bool C, class T> using enable_if = __same<T>;
template <bool C, class T> using enable_if_t = T;
template <bool C, class A, class B> struct conditional : __same<__known<B, A>> {};
template <class A, class B> struct conditional<true, A, B> : __same<A> {};
template <bool C, class A, class B> using conditional_t = typename conditional<C, A, B>::type;
template <class F> using invoke_result_t = decltype(declval<F>()());

} // namespace std
