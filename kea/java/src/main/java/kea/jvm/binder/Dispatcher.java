package kea.jvm.binder;

import android.os.IBinder;
import android.os.IInterface;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kea.jvm.record.MadeUp;
import kea.jvm.runtime.AppProcess;
import kea.jvm.runtime.Unsupported;

/** Hands each call of a service to its model, or makes an answer up and records that. */
final class Dispatcher implements InvocationHandler {
  private record Answer(Object model, Method method) {}

  private final IBinder binder;
  private final Map<String, Answer> answers = new HashMap<>();
  private final Set<String> ignored = new HashSet<>();

  private Dispatcher(IBinder binder, List<Object> models) {
    this.binder = binder;
    for (Object model : models) {
      Ignores ignores = model.getClass().getAnnotation(Ignores.class);
      ignored.addAll(ignores == null ? List.of() : List.of(ignores.value()));
      for (Method method : model.getClass().getDeclaredMethods()) {
        if (method.isAnnotationPresent(Call.class)) {
          method.setAccessible(true);
          answers.put(method.getName(), new Answer(model, method));
        }
      }
    }
  }

  static IInterface proxy(String descriptor, IBinder binder, List<Object> models) {
    Class<?> type;
    try {
      type = Class.forName(descriptor);
    } catch (ClassNotFoundException e) {
      throw Unsupported.report("the system service " + descriptor);
    }
    Dispatcher dispatcher = new Dispatcher(binder, models);
    dispatcher.checkAgainst(type);
    return (IInterface)
        Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, dispatcher);
  }

  /** A misspelt model would otherwise pass for a call that is not modelled. */
  private void checkAgainst(Class<?> type) {
    Set<String> strays = new HashSet<>(ignored);
    strays.addAll(answers.keySet());
    for (Method call : type.getMethods()) {
      Answer answer = answers.get(call.getName());
      if (answer == null || fits(answer.method(), call)) {
        strays.remove(call.getName());
      }
    }
    if (!strays.isEmpty()) {
      throw new IncompatibleClassChangeError(type.getName() + " has no call like " + strays);
    }
  }

  private static boolean fits(Method answer, Method call) {
    int count = answer.getParameterCount();
    return count <= call.getParameterCount()
        && Arrays.equals(answer.getParameterTypes(), Arrays.copyOf(call.getParameterTypes(), count))
        && call.getReturnType().isAssignableFrom(answer.getReturnType());
  }

  @Override
  public Object invoke(Object proxy, Method call, Object[] arguments) throws Throwable {
    if (call.getDeclaringClass() == Object.class) {
      return call.getName().equals("equals") ? proxy == arguments[0] : call.invoke(this);
    }
    if (call.getDeclaringClass() == IInterface.class) {
      return binder;
    }
    AppProcess.checkAlive();
    Answer answer = answers.get(call.getName());
    if (answer == null) {
      return withoutModel(call);
    }
    int count = answer.method().getParameterCount();
    try {
      synchronized (Binders.LOCK) {
        return answer
            .method()
            .invoke(answer.model(), count == 0 ? null : Arrays.copyOf(arguments, count));
      }
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private Object withoutModel(Method call) {
    Class<?> type = call.getReturnType();
    Object result = Empty.valueOf(type);
    if (!ignored.contains(call.getName())) {
      String name = call.getDeclaringClass().getSimpleName() + "." + call.getName();
      if (type == void.class) {
        MadeUp.effect(name);
      } else if (result == null) {
        MadeUp.nullAnswer(name, type);
      } else {
        MadeUp.answer(name);
      }
    }
    return result;
  }
}
