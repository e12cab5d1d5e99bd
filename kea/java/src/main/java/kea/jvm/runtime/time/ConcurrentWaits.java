package kea.jvm.runtime.time;

import static kea.jvm.runtime.time.ThreadWaits.isVirtual;

import java.util.Date;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import kea.jvm.runtime.Clock;
import kea.jvm.runtime.Replaces;

/** The timed waits of {@code java.util.concurrent}. */
public final class ConcurrentWaits {
  private static final Object TIMED_OUT = new Object();

  /** An app's own timed wait is left to run: the waits inside it are converted in their turn. */
  private static final ClassValue<Boolean> HAS_OWN_TIMED_WAITS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          if (type.getClassLoader() == null || type.getPackage() == getClass().getPackage()) {
            return false;
          }
          for (var method : type.getDeclaredMethods()) {
            Class<?>[] parameters = method.getParameterTypes();
            if (parameters.length > 0 && parameters[parameters.length - 1] == TimeUnit.class) {
              return true;
            }
          }
          return get(type.getSuperclass());
        }
      };

  private interface Block {
    void run() throws InterruptedException;
  }

  private ConcurrentWaits() {}

  @Replaces(CountDownLatch.class)
  public static boolean await(CountDownLatch latch, long time, TimeUnit unit)
      throws InterruptedException {
    return takesOver(latch, time)
        ? succeedsWithin(time, unit, latch::await)
        : latch.await(time, unit);
  }

  @Replaces(Semaphore.class)
  public static boolean tryAcquire(Semaphore semaphore, long time, TimeUnit unit)
      throws InterruptedException {
    return takesOver(semaphore, time)
        ? succeedsWithin(time, unit, semaphore::acquire)
        : semaphore.tryAcquire(time, unit);
  }

  @Replaces(Semaphore.class)
  public static boolean tryAcquire(Semaphore semaphore, int permits, long time, TimeUnit unit)
      throws InterruptedException {
    return takesOver(semaphore, time)
        ? succeedsWithin(time, unit, () -> semaphore.acquire(permits))
        : semaphore.tryAcquire(permits, time, unit);
  }

  @Replaces(Lock.class)
  public static boolean tryLock(Lock lock, long time, TimeUnit unit) throws InterruptedException {
    return takesOver(lock, time)
        ? succeedsWithin(time, unit, lock::lockInterruptibly)
        : lock.tryLock(time, unit);
  }

  @Replaces(Condition.class)
  public static boolean await(Condition condition, long time, TimeUnit unit)
      throws InterruptedException {
    return takesOver(condition, time)
        ? succeedsWithin(time, unit, condition::await)
        : condition.await(time, unit);
  }

  @Replaces(BlockingQueue.class)
  public static <T> boolean offer(BlockingQueue<T> queue, T item, long time, TimeUnit unit)
      throws InterruptedException {
    return takesOver(queue, time)
        ? succeedsWithin(time, unit, () -> queue.put(item))
        : queue.offer(item, time, unit);
  }

  @Replaces(ExecutorService.class)
  public static boolean awaitTermination(ExecutorService pool, long time, TimeUnit unit)
      throws InterruptedException {
    return takesOver(pool, time)
        ? succeedsWithin(
            time, unit, () -> pool.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS))
        : pool.awaitTermination(time, unit);
  }

  @Replaces(BlockingQueue.class)
  public static <T> T poll(BlockingQueue<T> queue, long time, TimeUnit unit)
      throws InterruptedException {
    return takesOver(queue, time)
        ? Deadline.within(Deadline.millis(time, unit), queue::take, null)
        : queue.poll(time, unit);
  }

  @Replaces(BlockingDeque.class)
  public static <T> T pollFirst(BlockingDeque<T> queue, long time, TimeUnit unit)
      throws InterruptedException {
    return takesOver(queue, time)
        ? Deadline.within(Deadline.millis(time, unit), queue::takeFirst, null)
        : queue.pollFirst(time, unit);
  }

  @Replaces(BlockingDeque.class)
  public static <T> T pollLast(BlockingDeque<T> queue, long time, TimeUnit unit)
      throws InterruptedException {
    return takesOver(queue, time)
        ? Deadline.within(Deadline.millis(time, unit), queue::takeLast, null)
        : queue.pollLast(time, unit);
  }

  @Replaces(Condition.class)
  public static long awaitNanos(Condition condition, long nanos) throws InterruptedException {
    if (!takesOver(condition, nanos)) {
      return condition.awaitNanos(nanos);
    }
    long began = Clock.nanoTime();
    succeedsWithin(nanos, TimeUnit.NANOSECONDS, condition::await);
    return nanos - (Clock.nanoTime() - began);
  }

  @Replaces(Condition.class)
  public static boolean awaitUntil(Condition condition, Date date) throws InterruptedException {
    return await(condition, date.getTime() - Clock.currentTimeMillis(), TimeUnit.MILLISECONDS);
  }

  @Replaces(Future.class)
  public static Object get(Future<?> future, long time, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    if (!takesOver(future, time)) {
      return future.get(time, unit);
    }
    Object value =
        Deadline.<Object, ExecutionException>within(
            Deadline.millis(time, unit), future::get, TIMED_OUT);
    if (value == TIMED_OUT) {
      throw new TimeoutException();
    }
    return value;
  }

  private static boolean takesOver(Object receiver, long time) {
    return isVirtual(time) && !HAS_OWN_TIMED_WAITS.get(receiver.getClass());
  }

  private static boolean succeedsWithin(long time, TimeUnit unit, Block block)
      throws InterruptedException {
    return Deadline.within(
        Deadline.millis(time, unit),
        () -> {
          block.run();
          return true;
        },
        false);
  }
}
