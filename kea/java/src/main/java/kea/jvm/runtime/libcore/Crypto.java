package kea.jvm.runtime.libcore;

import java.lang.reflect.InvocationTargetException;
import java.security.GeneralSecurityException;
import java.security.NoSuchProviderException;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.Security;
import java.util.Set;
import kea.jvm.runtime.Unsupported;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/**
 * Serves {@code getInstance} of {@code Cipher}, {@code KeyStore} and their kin. The algorithms of a
 * phone's providers are found in the JDK's, or failing that in Bouncy Castle.
 */
public final class Crypto {
  private static final Set<String> PHONE_PROVIDERS = Set.of("AndroidOpenSSL", "BC", "HarmonyJSSE");

  /** Slow to make, and seldom needed. */
  private static final class Fallback {
    static final Provider PROVIDER = new BouncyCastleProvider();
  }

  private Crypto() {}

  public static Object getInstance(String algorithm, Class<?> engine)
      throws GeneralSecurityException {
    requireSoftware(algorithm);
    if (engine == SecureRandom.class && algorithm.equalsIgnoreCase("SHA1PRNG")) {
      return new Randomness.SeededSecureRandom();
    }
    try {
      return call(engine, algorithm, null);
    } catch (GeneralSecurityException notInJdk) {
      return call(engine, algorithm, Fallback.PROVIDER);
    }
  }

  public static Object getInstance(String algorithm, String provider, Class<?> engine)
      throws GeneralSecurityException {
    if (provider == null || provider.isEmpty()) {
      throw new IllegalArgumentException("missing provider");
    }
    requireSoftware(provider);
    if (PHONE_PROVIDERS.contains(provider)) {
      return getInstance(algorithm, engine);
    }
    Provider installed = Security.getProvider(provider);
    if (installed == null) {
      throw new NoSuchProviderException("no such provider: " + provider);
    }
    return call(engine, algorithm, installed);
  }

  private static void requireSoftware(String name) {
    if (name.startsWith("AndroidKeyStore") || name.equals("AndroidCAStore")) {
      Unsupported.need("the key store " + name);
    }
  }

  private static Object call(Class<?> engine, String algorithm, Provider provider)
      throws GeneralSecurityException {
    try {
      return provider == null
          ? engine.getMethod("getInstance", String.class).invoke(null, algorithm)
          : engine
              .getMethod("getInstance", String.class, Provider.class)
              .invoke(null, algorithm, provider);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof GeneralSecurityException refusal) {
        throw refusal;
      }
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) e.getCause();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(engine + " is not an engine class", e);
    }
  }
}
