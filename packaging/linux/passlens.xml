<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-passlens-recording">
    <comment>passlens recording</comment>
    <icon name="passlens"/>
    <glob pattern="*.passlens"/>
  </mime-type>
  <mime-type type="application/x-tflite">
    <comment>TensorFlow Lite model</comment>
    <icon name="passlens"/>
    <glob pattern="*.tflite"/>
    <magic><match type="string" offset="4" value="TFL3"/></magic>
  </mime-type>
  <mime-type type="application/x-circle">
    <comment>Circle model</comment>
    <icon name="passlens"/>
    <glob pattern="*.circle"/>
    <magic><match type="string" offset="4" value="CIR0"/></magic>
  </mime-type>
  <mime-type type="application/x-tosa">
    <comment>TOSA model</comment>
    <icon name="passlens"/>
    <glob pattern="*.tosa"/>
    <magic><match type="string" offset="4" value="TOSA"/></magic>
  </mime-type>
  <!-- Any protocol buffer may have these suffixes, so other claims on them win. -->
  <mime-type type="application/x-tensorflow-graph">
    <comment>TensorFlow graph</comment>
    <glob pattern="*.pb" weight="30"/>
  </mime-type>
  <mime-type type="text/x-tensorflow-graph">
    <comment>TensorFlow graph as text</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.pbtxt" weight="30"/>
  </mime-type>
</mime-info>
