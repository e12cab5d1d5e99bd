package kea.jvm.runtime.libcore;

import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import kea.jvm.runtime.Replaces;
import org.xml.sax.SAXException;

/** The JDK's parsers, set to act as a phone's, which never fetch a DTD. */
public final class XmlParsers {
  private static final String LOAD_DTD =
      "http://apache.org/xml/features/nonvalidating/load-external-dtd";

  private XmlParsers() {}

  /** A phone gives each element's local name unasked, and handlers rely on it. */
  @Replaces(value = SAXParserFactory.class, method = "newInstance")
  public static SAXParserFactory newSaxFactory() throws ParserConfigurationException, SAXException {
    SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
    factory.setNamespaceAware(true);
    factory.setFeature(LOAD_DTD, false);
    return factory;
  }

  @Replaces(value = DocumentBuilderFactory.class, method = "newInstance")
  public static DocumentBuilderFactory newDomFactory() throws ParserConfigurationException {
    DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
    factory.setFeature(LOAD_DTD, false);
    return factory;
  }
}
