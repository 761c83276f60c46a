<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="cureduce queue" tests="{{total}}" failures="{{failures}}" errors="{{errors}}" skipped="{{skipped}}">
    {{#tests}}
    <testcase classname="cureduce.{{category}}" name="{{id}} {{name}}"><{{element}}{{^passes}} message="{{message}}"{{/passes}}>{{details}}</{{element}}></testcase>
    {{/tests}}
  </testsuite>
</testsuites>
