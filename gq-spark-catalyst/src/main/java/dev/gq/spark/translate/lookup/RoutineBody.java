package dev.gq.spark.translate.lookup;

import dev.gq.compiler.diagnostic.Span;
import dev.gq.physical.pipeline.Vector;
import dev.gq.physical.pipeline.value.Applied;
import dev.gq.spark.expression.Routine;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;

/** A routine over one or two longs, with the place of its call. */
record RoutineBody(Routine.Body routine, Span span, boolean keepsOrder) implements Applied.Body {
  /** What the copies of {@link RoutineLoop} have in common. */
  interface Loop {
    void run(Routine.Body routine, Span span, long[] left, long[] right, Vector into, int size);
  }

  /**
   * The JIT inlines a call only where it has met one class. In a loop that all routines shared, the
   * call would cost more than most of them do.
   */
  private static final ClassValue<Loop> LOOPS =
      new ClassValue<>() {
        @Override
        protected Loop computeValue(Class<?> routine) {
          try (InputStream code = RoutineLoop.class.getResourceAsStream("RoutineLoop.class")) {
            return (Loop)
                MethodHandles.lookup()
                    .defineHiddenClass(code.readAllBytes(), true)
                    .lookupClass()
                    .getDeclaredConstructor()
                    .newInstance();
          } catch (IOException | ReflectiveOperationException failure) {
            throw new IllegalStateException("Cannot copy a class of gq-spark", failure);
          }
        }
      };

  RoutineBody(Routine.Body routine, Span span) {
    this(routine, span, false);
  }

  /** For a routine that cannot fail, and never gives less for more. */
  static RoutineBody rising(Routine.OfLong routine) {
    return new RoutineBody(routine, Span.NONE, true);
  }

  /** For a routine that cannot fail. */
  static RoutineBody of(Routine.OfLong routine) {
    return new RoutineBody(routine, Span.NONE);
  }

  static RoutineBody ofTwo(Routine.OfLongs routine) {
    return new RoutineBody(routine, Span.NONE);
  }

  @Override
  public long apply(long left, long right) {
    return routine instanceof Routine.OfLong one
        ? one.apply(left, span)
        : ((Routine.OfLongs) routine).apply(left, right, span);
  }

  @Override
  public void applyAll(long[] left, long[] right, Vector into, int size) {
    LOOPS.get(routine.getClass()).run(routine, span, left, right, into, size);
  }
}
