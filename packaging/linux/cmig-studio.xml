<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-cmig-project">
    <comment>CMIG Studio project</comment>
    <comment xml:lang="es">Proyecto de CMIG Studio</comment>
    <comment xml:lang="it">Progetto di CMIG Studio</comment>
    <comment xml:lang="zh_CN">CMIG Studio 项目</comment>
    <sub-class-of type="application/json"/>
    <icon name="cmig-studio"/>
    <glob pattern="project.cmig"/>
  </mime-type>
</mime-info>
