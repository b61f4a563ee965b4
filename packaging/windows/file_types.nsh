; passlens owns its recordings. For models it only joins the list under "Open with".

!macro offer suffix
  WriteRegStr SHCTX "Software\Classes\${suffix}\OpenWithProgids" "passlens.model" ""
!macroend

!macro withdraw suffix
  DeleteRegValue SHCTX "Software\Classes\${suffix}\OpenWithProgids" "passlens.model"
!macroend

!macro for_each_suffix action
  !insertmacro ${action} ".tflite"
  !insertmacro ${action} ".circle"
  !insertmacro ${action} ".tosa"
  !insertmacro ${action} ".pb"
  !insertmacro ${action} ".pbtxt"
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

!macro register_file_types
  WriteRegStr SHCTX "Software\Classes\passlens.model" "" "Model or recording for passlens"
  WriteRegStr SHCTX "Software\Classes\passlens.model\DefaultIcon" "" "$INSTDIR\bin\passlens.exe,0"
  WriteRegStr SHCTX "Software\Classes\passlens.model\shell\open\command" "" '"$INSTDIR\bin\passlens.exe" "%1"'
  WriteRegStr SHCTX "Software\Classes\.passlens" "" "passlens.model"
  !insertmacro for_each_suffix offer
!macroend

!macro unregister_file_types
  DeleteRegKey SHCTX "Software\Classes\passlens.model"
  DeleteRegKey SHCTX "Software\Classes\.passlens"
  !insertmacro for_each_suffix withdraw
!macroend
