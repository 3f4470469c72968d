package dev.gq.physical.adjacency;

import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A value in this JVM's cache that is built once, and dropped in one piece. */
public final class CachedValue<T> extends ReadCache.Entry {
  private final ToLongFunction<T> size;
  private volatile @Nullable T value;

  private CachedValue(Object key, ToLongFunction<T> size) {
    super(key);
    this.size = size;
  }

  /** The value of a key, whose class must go with no other kind of value. */
  @SuppressWarnings("unchecked") // By that rule.
  public static <T> T get(Record key, ToLongFunction<T> size, Supplier<T> build) {
    CachedValue<T> entry =
        ReadCache.INSTANCE.get(key, CachedValue.class, () -> new CachedValue<>(key, size));
    return entry.get(build);
  }

  private synchronized T get(Supplier<T> build) {
    T known = value;
    if (known != null) {
      return known;
    }
    T built = build.get();
    ReadCache.INSTANCE.grow(this, size.applyAsLong(built), () -> value = built);
    return built;
  }

  @Override
  protected long drop(long wanted) {
    T dropped = value;
    value = null;
    return dropped == null ? 0 : size.applyAsLong(dropped);
  }
}
