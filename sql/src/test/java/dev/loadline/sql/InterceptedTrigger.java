package dev.loadline.sql;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.internal.dataset.Binding;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.dataset.builtin.Stateful;
import dev.loadline.processor.internal.dataset.builtin.TriggerTables;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.Transaction;
import dev.loadline.store.Table;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A SQL trigger, where whatever it gets from its {@link TriggerTables} goes through a function. */
record InterceptedTrigger(DataOperationTrigger inner, UnaryOperator<Object> edit)
    implements DataOperationTrigger, Binding, Stateful {
  @Override
  public DataOperationTrigger bind(String name, Definition dataset) {
    return new InterceptedTrigger(((Binding) inner).bind(name, dataset), edit);
  }

  @Override
  public void run(Transaction transaction, OperationContext context) throws Exception {
    TriggerTables tables = ((TriggerTables.Source) transaction).batches();
    Object edited =
        proxy(
            (proxy, method, arguments) -> edit.apply(call(method, tables, arguments)),
            TriggerTables.class);
    InvocationHandler handler =
        (proxy, method, arguments) ->
            method.getName().equals("batches") ? edited : call(method, transaction, arguments);
    inner.run((Transaction) proxy(handler, Transaction.class, TriggerTables.Source.class), context);
  }

  private Object proxy(InvocationHandler handler, Class<?>... types) {
    return Proxy.newProxyInstance(getClass().getClassLoader(), types, handler);
  }

  private static Object call(Method method, Object target, Object[] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  @Override
  public Set<String> inputs() {
    return inner.inputs();
  }

  @Override
  public Set<String> outputs() {
    return inner.outputs();
  }

  @Override
  public Table state() {
    return ((Stateful) inner).state();
  }

  @Override
  public String fingerprint() {
    return inner.fingerprint();
  }
}
