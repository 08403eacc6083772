// What the functions of Kotlin's libraries do with the values that they are given, as far as that keeps an object of
// ours in sight. This is no copy of their declarations: each object is a package, a member is written as an extension,
// one line stands for all the names between its backquotes, and `vararg more` stands for parameters that do not matter.
package kotlin

object kotlin {
    fun <T, R> T.`let use`(block: (T) -> R): R
    fun <T, R> T.run(block: T.() -> R): R
    fun <T> T.apply(block: T.() -> Unit): T
    fun <T> T.`also takeIf takeUnless`(block: (T) -> Any): T
    fun <T, R> T.runCatching(block: T.() -> R): Result<R>
    fun <A, B> A.to(that: B): Pair<A, B>
    fun <T, R> with(receiver: T, block: T.() -> R): R
    fun <R> `run synchronized`(vararg more: Any, block: () -> R): R
    fun <R> runCatching(block: () -> R): Result<R>
    fun <T> lazy(vararg more: Any, initializer: () -> T): Lazy<T>
    fun <T> lazyOf(value: T): Lazy<T>
    fun <T> `requireNotNull checkNotNull`(value: T, lazyMessage: () -> Any = {}): T
    fun `require check assert`(value: Boolean, lazyMessage: () -> Any = {}): Unit
    fun `error TODO`(vararg more: Any): Nothing
    fun repeat(times: Int, action: (Int) -> Unit): Unit
    fun buildString(vararg more: Any, builderAction: StringBuilder.() -> Unit): String
    fun <T> `minOf maxOf`(vararg values: T): T
    fun <A, B> Pair(first: A, second: B): Pair<A, B>
    fun <A, B, C> Triple(first: A, second: B, third: C): Triple<A, B, C>
    fun Any.toString(): String
    fun Any.hashCode(): Int
    fun Any.equals(vararg more: Any): Boolean
    val <T> T.javaClass: Class<T>
    val <T> KClass<T>.java: Class<T>
    val Enum.name: String
    val Enum.ordinal: Int

    val <T> Lazy<T>.value: T
    fun <T> Lazy<T>.`getValue get`(vararg more: Any): T
    fun <O, T> ReadOnlyProperty<O, T>.getValue(vararg more: Any): T
    val <A, B> Pair<A, B>.first: A
    val <A, B> Pair<A, B>.second: B
    fun <A, B> Pair<A, B>.component1(): A
    fun <A, B> Pair<A, B>.component2(): B
    val <A, B, C> Triple<A, B, C>.first: A
    val <A, B, C> Triple<A, B, C>.second: B
    val <A, B, C> Triple<A, B, C>.third: C
    fun <A, B, C> Triple<A, B, C>.component1(): A
    fun <A, B, C> Triple<A, B, C>.component2(): B
    fun <A, B, C> Triple<A, B, C>.component3(): C
    fun <T> Result<T>.`getOrNull getOrThrow getOrDefault getOrElse`(vararg more: Any): T
    fun <T> Result<T>.onSuccess(action: (T) -> Unit): Result<T>
    fun <T> Result<T>.`onFailure recover recoverCatching`(action: (Throwable) -> Any): Result<T>
    fun <T, R> Result<T>.`map mapCatching`(transform: (T) -> R): Result<R>
    fun <T, R> Result<T>.fold(onSuccess: (T) -> R, onFailure: (Throwable) -> R): R

    fun <T : Number> T.`plus minus times div rem`(other: Int): T
    fun <T : Number> Int.`plus minus times div rem`(other: T): T
    fun Int.`plus minus times div rem and or xor shl shr ushr`(other: Int): Int
    fun Long.`plus minus times div rem`(other: Long): Long
    fun Float.`plus minus times div rem`(other: Float): Float
    fun Double.`plus minus times div rem`(other: Number): Double
    fun <T : Number> T.`unaryMinus inc dec coerceIn coerceAtLeast coerceAtMost`(vararg more: Any): T
    fun Int.`rangeTo rangeUntil until downTo`(to: Int): Iterable<Int>
    fun Any.`toInt toIntOrNull roundToInt`(): Int
    fun Any.`toLong toLongOrNull roundToLong`(): Long
    fun Any.`toFloat toFloatOrNull`(): Float
    fun Any.`toDouble toDoubleOrNull`(): Double
    fun Boolean.`not and or`(vararg more: Any): Boolean

    val CharSequence.`length lastIndex`: Int
    fun String.`plus trim trimStart trimEnd trimIndent trimMargin lowercase uppercase substring substringAfter substringBefore substringAfterLast substringBeforeLast removePrefix removeSuffix removeSurrounding replace replaceFirst replaceFirstChar padStart padEnd repeat format take takeLast takeWhile drop dropLast dropWhile filter filterNot reversed orEmpty ifEmpty ifBlank`(vararg more: Any): String
    fun CharSequence.`isEmpty isNotEmpty isBlank isNotBlank isNullOrEmpty isNullOrBlank startsWith endsWith contains matches`(vararg more: Any): Boolean
    fun CharSequence.`indexOf lastIndexOf count`(vararg more: Any): Int
    fun CharSequence.`split lines`(vararg more: Any): List<String>
    fun CharSequence.`get first last`(vararg more: Any): Char
    fun CharSequence.iterator(): Iterator<Char>
    fun CharSequence.toRegex(vararg more: Any): Regex
    fun StringBuilder.`append appendLine insert`(vararg more: Any): StringBuilder

    fun <T> `listOf listOfNotNull emptyList`(vararg elements: T): List<T>
    fun <T> `mutableListOf arrayListOf`(vararg elements: T): MutableList<T>
    fun <T> `setOf setOfNotNull emptySet`(vararg elements: T): Set<T>
    fun <T> `mutableSetOf hashSetOf linkedSetOf sortedSetOf`(vararg elements: T): MutableSet<T>
    fun <T> `arrayOf emptyArray`(vararg elements: T): Array<T>
    fun <T> `sequenceOf emptySequence`(vararg elements: T): Sequence<T>
    fun <K, V> `mapOf emptyMap`(vararg pairs: Pair<K, V>): Map<K, V>
    fun <K, V> `mutableMapOf hashMapOf linkedMapOf sortedMapOf`(vararg pairs: Pair<K, V>): MutableMap<K, V>
    fun <T> `List MutableList`(size: Int, init: (Int) -> T): MutableList<T>
    fun <T> Array(size: Int, init: (Int) -> T): Array<T>
    fun <T> `ArrayList ArrayDeque`(elements: Iterable<T>): MutableList<T>
    fun <T> buildList(vararg more: Any, builderAction: MutableList<T>.() -> Unit): List<T>
    fun <T> buildSet(vararg more: Any, builderAction: MutableSet<T>.() -> Unit): Set<T>
    fun <K, V> buildMap(vararg more: Any, builderAction: MutableMap<K, V>.() -> Unit): Map<K, V>
    fun <T> generateSequence(seed: T, nextFunction: (T) -> T): Sequence<T>
    fun <T> `compareBy compareByDescending`(vararg selectors: (T) -> Any): Comparator<T>
    fun <T> Comparator<T>.`thenBy thenByDescending`(selector: (T) -> Any): Comparator<T>
    fun <T> enumValues(): Array<T>
    fun <T> enumValueOf(name: String): T

    // Arrays and sequences have these too.
    val <T> Iterable<T>.`size lastIndex`: Int
    val <T> Iterable<T>.indices: Iterable<Int>
    fun <T> Iterable<T>.`iterator listIterator`(): Iterator<T>
    fun <T> Iterator<T>.`next previous`(): T
    fun <T> Iterator<T>.iterator(): Iterator<T>
    fun <T> Iterator<T>.forEach(action: (T) -> Unit): Unit
    fun <T> Iterable<T>.`first firstOrNull last lastOrNull single singleOrNull find findLast minBy maxBy minByOrNull maxByOrNull`(predicate: (T) -> Any = {}): T
    fun <T> Iterable<T>.`get getOrNull getOrElse elementAt elementAtOrNull random randomOrNull min max minOrNull maxOrNull minWithOrNull maxWithOrNull removeAt removeFirst removeLast removeFirstOrNull removeLastOrNull component1 component2 component3 component4`(vararg more: Any): T
    fun <T> Iterable<T>.`filter filterNot takeWhile takeLastWhile dropWhile dropLastWhile distinctBy sortedBy sortedByDescending`(predicate: (T) -> Any): List<T>
    fun <T> Iterable<T>.`toList filterNotNull take takeLast drop dropLast distinct reversed asReversed shuffled sorted sortedDescending sortedWith subList slice asIterable asList`(vararg more: Any): List<T>
    fun <T> Iterable<T>.filterIndexed(predicate: (Int, T) -> Boolean): List<T>
    fun <R> Iterable<Any>.filterIsInstance(): List<R>
    fun <T> Iterable<T>.`plus minus`(elements: Any): List<T>
    fun <T> Set<T>.`plus minus`(elements: Any): Set<T>
    fun <C : Iterable<Any>> C.`orEmpty ifEmpty`(vararg more: Any): C
    fun <T> Iterable<T>.onEach(action: (T) -> Unit): List<T>
    fun <T> Iterable<T>.toMutableList(): MutableList<T>
    fun <T> Iterable<T>.`toSet union intersect subtract`(vararg more: Any): Set<T>
    fun <T> Iterable<T>.`toMutableSet toHashSet toSortedSet`(vararg more: Any): MutableSet<T>
    fun <T> Iterable<T>.`toTypedArray copyOf`(): Array<T>
    fun <T> Iterable<T>.asSequence(): Sequence<T>
    fun <T> Iterable<T>.`forEach sortBy sortByDescending`(action: (T) -> Any): Unit
    fun <T> Iterable<T>.forEachIndexed(action: (Int, T) -> Unit): Unit
    fun <T> Iterable<T>.`any all none removeAll removeIf retainAll`(predicate: (T) -> Boolean = {}): Boolean
    fun <T> Iterable<T>.`isEmpty isNotEmpty isNullOrEmpty contains containsAll add addAll remove`(vararg more: Any): Boolean
    fun <T> Iterable<T>.`count indexOfFirst indexOfLast`(predicate: (T) -> Boolean = {}): Int
    fun <T> Iterable<T>.`indexOf lastIndexOf`(element: Any): Int
    fun <T> Iterable<T>.joinToString(vararg more: Any, transform: (T) -> Any = {}): String
    fun <T, R> Iterable<T>.`map mapNotNull`(transform: (T) -> R): List<R>
    fun <T, R> Iterable<T>.`mapIndexed mapIndexedNotNull`(transform: (Int, T) -> R): List<R>
    fun <T, R> Iterable<T>.flatMap(transform: (T) -> Iterable<R>): List<R>
    fun <T, C> Iterable<T>.`mapTo mapNotNullTo flatMapTo filterTo filterNotTo associateByTo groupByTo`(destination: C, transform: (T) -> Any): C
    fun <T> Iterable<Iterable<T>>.flatten(): List<T>
    fun <T, R> Iterable<T>.`sumOf minOf maxOf minOfOrNull maxOfOrNull firstNotNullOf firstNotNullOfOrNull`(selector: (T) -> R): R
    fun <T, R> Iterable<T>.fold(initial: R, operation: (R, T) -> R): R
    fun <T> Iterable<T>.`reduce reduceOrNull`(operation: (T, T) -> T): T
    fun <T, K> Iterable<T>.groupBy(keySelector: (T) -> K): Map<K, List<T>>
    fun <T, K, V> Iterable<T>.groupBy(keySelector: (T) -> K, valueTransform: (T) -> V): Map<K, List<V>>
    fun <T, K> Iterable<T>.associateBy(keySelector: (T) -> K): Map<K, T>
    fun <T, K, V> Iterable<T>.associateBy(keySelector: (T) -> K, valueTransform: (T) -> V): Map<K, V>
    fun <T, V> Iterable<T>.associateWith(valueSelector: (T) -> V): Map<T, V>
    fun <T, K, V> Iterable<T>.associate(transform: (T) -> Pair<K, V>): Map<K, V>
    fun <K, V> Iterable<Pair<K, V>>.toMap(): Map<K, V>
    fun <T> Iterable<T>.partition(predicate: (T) -> Boolean): Pair<List<T>, List<T>>
    fun <T> Iterable<T>.`chunked windowed`(size: Int, step: Int = 1): List<List<T>>
    fun <T, U> Iterable<T>.zip(other: Iterable<U>): List<Pair<T, U>>
    fun <T, U, R> Iterable<T>.zip(other: Iterable<U>, transform: (T, U) -> R): List<R>
    fun <T> Iterable<T>.zipWithNext(): List<Pair<T, T>>
    fun <T> Iterable<T>.withIndex(): Iterable<IndexedValue<T>>
    val <T> IndexedValue<T>.value: T
    fun <T> IndexedValue<T>.component1(): Int
    fun <T> IndexedValue<T>.component2(): T

    fun <T> Sequence<T>.`filter filterNot takeWhile dropWhile distinctBy sortedBy sortedByDescending onEach`(predicate: (T) -> Any): Sequence<T>
    fun <T> Sequence<T>.`filterNotNull take drop distinct sorted sortedWith plus minus orEmpty ifEmpty`(vararg more: Any): Sequence<T>
    fun <R> Sequence<Any>.filterIsInstance(): Sequence<R>
    fun <T, R> Sequence<T>.`map mapNotNull`(transform: (T) -> R): Sequence<R>
    fun <T, R> Sequence<T>.flatMap(transform: (T) -> Iterable<R>): Sequence<R>

    val <K, V> Map<K, V>.size: Int
    val <K, V> Map<K, V>.keys: Set<K>
    val <K, V> Map<K, V>.values: Collection<V>
    val <K, V> Map<K, V>.entries: Set<Entry<K, V>>
    fun <K, V> Map<K, V>.iterator(): Iterator<Entry<K, V>>
    fun <K, V> Map<K, V>.`get getValue getOrDefault getOrElse getOrPut put putIfAbsent computeIfAbsent remove`(vararg more: Any): V
    fun <K, V> Map<K, V>.`isEmpty isNotEmpty isNullOrEmpty contains containsKey containsValue`(vararg more: Any): Boolean
    fun <K, V> Map<K, V>.`toMap toSortedMap orEmpty plus minus`(vararg more: Any): Map<K, V>
    fun <K, V> Map<K, V>.toMutableMap(): MutableMap<K, V>
    fun <K, V> Map<K, V>.toList(): List<Pair<K, V>>
    fun <K, V> Map<K, V>.asSequence(): Sequence<Entry<K, V>>
    fun <K, V> Map<K, V>.forEach(action: (Entry<K, V>) -> Unit): Unit
    fun <K, V> Map<K, V>.forEach(action: (K, V) -> Unit): Unit
    fun <K, V> Map<K, V>.`any all none`(predicate: (Entry<K, V>) -> Boolean): Boolean
    fun <K, V> Map<K, V>.`filter filterNot onEach`(predicate: (Entry<K, V>) -> Any): Map<K, V>
    fun <K, V> Map<K, V>.filterKeys(predicate: (K) -> Boolean): Map<K, V>
    fun <K, V> Map<K, V>.filterValues(predicate: (V) -> Boolean): Map<K, V>
    fun <K, V, R> Map<K, V>.`map mapNotNull`(transform: (Entry<K, V>) -> R): List<R>
    fun <K, V, R> Map<K, V>.flatMap(transform: (Entry<K, V>) -> Iterable<R>): List<R>
    fun <K, V, R> Map<K, V>.mapValues(transform: (Entry<K, V>) -> R): Map<K, R>
    fun <K, V, R> Map<K, V>.mapKeys(transform: (Entry<K, V>) -> R): Map<R, V>
    val <K, V> Entry<K, V>.key: K
    val <K, V> Entry<K, V>.value: V
    fun <K, V> Entry<K, V>.component1(): K
    fun <K, V> Entry<K, V>.component2(): V
}

object `kotlin.test org.junit` {
    fun <T> `assertNotNull assertIs`(actual: T, vararg more: Any): T
    fun <T> `assertFailsWith assertThrows`(vararg more: Any, block: () -> Any): T
}

object `kotlinx.collections.immutable` {
    fun <T> `persistentListOf`(vararg elements: T): PersistentList<T>
    fun <T> Iterable<T>.`toImmutableList toPersistentList`(): PersistentList<T>
    fun <T> Iterable<T>.`toImmutableSet toPersistentSet`(): PersistentSet<T>
}

object `kotlinx.coroutines` {
    fun <T> `withContext coroutineScope supervisorScope runBlocking withTimeout withTimeoutOrNull`(vararg more: Any, block: CoroutineScope.() -> T): T
    fun <T> async(vararg more: Any, block: CoroutineScope.() -> T): Deferred<T>
    fun <T> Any.async(vararg more: Any, block: CoroutineScope.() -> T): Deferred<T>
    fun launch(vararg more: Any, block: CoroutineScope.() -> Unit): Job
    fun Any.launch(vararg more: Any, block: CoroutineScope.() -> Unit): Job
    fun <T> Any.`withLock withPermit`(vararg more: Any, action: () -> T): T
    fun <T> Deferred<T>.await(): T
    fun <T> Iterable<Deferred<T>>.awaitAll(): List<T>
    fun <T> ReceiveChannel<T>.receive(): T
    fun <T> ReceiveChannel<T>.iterator(): Iterator<T>
    fun <T> ReceiveChannel<T>.`receiveAsFlow consumeAsFlow`(): Flow<T>

    fun <T> MutableStateFlow(value: T): MutableStateFlow<T>
    fun <T> `flowOf emptyFlow`(vararg elements: T): Flow<T>
    fun <T> `flow channelFlow callbackFlow`(block: FlowCollector.() -> Unit): Flow<T>
    fun <T> merge(vararg flows: Flow<T>): Flow<T>
    fun <T> Iterable<T>.asFlow(): Flow<T>
    fun <A, B, R> combine(flow: Flow<A>, flow2: Flow<B>, transform: (A, B) -> R): Flow<R>
    fun <A, B, C, R> combine(flow: Flow<A>, flow2: Flow<B>, flow3: Flow<C>, transform: (A, B, C) -> R): Flow<R>
    fun <A, B, C, D, R> combine(flow: Flow<A>, flow2: Flow<B>, flow3: Flow<C>, flow4: Flow<D>, transform: (A, B, C, D) -> R): Flow<R>
    fun <A, B, C, D, E, R> combine(flow: Flow<A>, flow2: Flow<B>, flow3: Flow<C>, flow4: Flow<D>, flow5: Flow<E>, transform: (A, B, C, D, E) -> R): Flow<R>
    fun <A, B, R> Flow<A>.`combine zip`(flow: Flow<B>, transform: (A, B) -> R): Flow<R>
    val <T> StateFlow<T>.value: T
    fun <T> StateFlow<T>.`update updateAndGet getAndUpdate`(function: (T) -> T): T
    fun <T> StateFlow<T>.asStateFlow(): StateFlow<T>
    fun <T> Flow<T>.stateIn(vararg more: Any): StateFlow<T>
    fun <T> Flow<T>.`shareIn asSharedFlow`(vararg more: Any): SharedFlow<T>
    fun <T> Flow<T>.`collect collectLatest`(action: (T) -> Unit = {}): Unit
    fun <T> Flow<T>.`first firstOrNull last lastOrNull single`(predicate: (T) -> Boolean = {}): T
    fun <T> Flow<T>.toList(): List<T>
    fun <T> Flow<T>.`filter filterNot onEach takeWhile dropWhile distinctUntilChangedBy`(action: (T) -> Any): Flow<T>
    fun <T> Flow<T>.`filterNotNull distinctUntilChanged debounce sample take drop buffer conflate flowOn catch retry onStart onCompletion`(vararg more: Any): Flow<T>
    fun <R> Flow<Any>.filterIsInstance(): Flow<R>
    fun <T, R> Flow<T>.`map mapNotNull mapLatest`(transform: (T) -> R): Flow<R>
    fun <T, R> Flow<T>.`flatMapLatest flatMapConcat flatMapMerge`(transform: (T) -> Flow<R>): Flow<R>
}

object `androidx.compose` {
    fun <T> `remember rememberSaveable key`(vararg more: Any, calculation: () -> T): T
    fun <T> `mutableStateOf rememberUpdatedState`(value: T, vararg more: Any): MutableState<T>
    fun <T> derivedStateOf(calculation: () -> T): State<T>
    fun <T> snapshotFlow(block: () -> T): Flow<T>
    fun <T> mutableStateListOf(vararg elements: T): SnapshotStateList<T>
    fun <T> `compositionLocalOf staticCompositionLocalOf`(vararg more: Any, defaultFactory: () -> T): ProvidableCompositionLocal<T>
    val <T> CompositionLocal<T>.current: T
    val <T> State<T>.value: T
    fun <T> State<T>.`getValue component1`(vararg more: Any): T
    fun <T> Flow<T>.`collectAsState collectAsStateWithLifecycle`(vararg more: Any): State<T>
    fun <T> LiveData<T>.observeAsState(vararg more: Any): State<T>
    fun <T> items(items: Iterable<T>, key: (T) -> Any = {}, contentType: (T) -> Any = {}, span: (T) -> Any = {}, itemContent: LazyItemScope.(T) -> Unit): Unit
    fun <T> itemsIndexed(items: Iterable<T>, key: (Int, T) -> Any = {}, itemContent: LazyItemScope.(Int, T) -> Unit): Unit
    fun <T> Iterable<T>.fastForEach(action: (T) -> Unit): Unit
    fun <T> Iterable<T>.`fastAny fastAll`(predicate: (T) -> Boolean): Boolean
    fun <T> Iterable<T>.fastFilter(predicate: (T) -> Boolean): List<T>
    fun <T, R> Iterable<T>.`fastMap fastMapNotNull`(transform: (T) -> R): List<R>
}

// These give an object of the type that they are asked for.
object `androidx org.koin io.mockk org.mockito` {
    fun <T> `viewModel hiltViewModel koinViewModel koinInject get mockk spyk mock`(vararg more: Any): T
    fun <T> `viewModels activityViewModels inject`(vararg more: Any): Lazy<T>
    val <T> LiveData<T>.value: T
    fun <T> LiveData<T>.observe(owner: Any, observer: (T) -> Unit): Unit
}
